import { hiddenSecret, type ServerConfig } from "../../protocol/servers.ts";
import type { ServerStore } from "./openServerStore.ts";

/** The secrets of a config, in order, by the place that they were taken from: "the variable API_KEY", "the URL". */
export type SecretValues = Record<string, string[]>;

const secretName =
  /token(?!s)|secret|passw|passphrase|credential|cookie|authorization|bearer|key(?![a-z])|(^|[_-])(auth|pat|pass|pwd|sig)$/i;
const plainName = /[_-](file|path|dir|folder|mode|type|url|uri|endpoint|name|id)$/i;
const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const pathOrSwitch = /^([~.]{0,2}\/[^+=]*|true|false|)$/i;

function isSecret(name: string, value: string): boolean {
  if (pathOrSwitch.test(value) || value.includes("${")) return false;
  if (plainName.test(name)) return false;
  // Whatever its name, a long unbroken run of letters and digits is a key.
  const runs = /^[\w+=.-]+$/.test(value) ? value.split(/[^a-z0-9]/i) : [];
  return secretName.test(name) || runs.some((run) => run.length >= 20 && /\d/.test(run));
}

/** Hides a whole value, or only the secret parts of a URL, a `NAME=value` pair or a header line. */
function hideIn(name: string, value: string, hide: (secret: string) => string, depth = 0): string {
  if (/^[a-z][\w+.-]*:\/\//i.test(value)) {
    return value
      .replace(/^([^/]*\/\/[^:/]*:)([^/]+)(?=@)/, (_, head: string, password: string) => head + hide(password))
      .replace(/(?<=[^/]\/|[?&;]([\w.-]+)=)[^/?&;#]+/g, (part, key?: string) =>
        isSecret(key ?? "", part) || uuid.test(part) ? hide(part) : part,
      );
  }
  if (isSecret(name, value)) return hide(value);
  const [, head, key = "", rest = ""] = /^(([\w-]+)(?:=|: ?))(.+)$/s.exec(value) ?? [];
  if (head && depth < 2) return head + hideIn(key, rest, hide, depth + 1);
  // JSON or a connection string that holds a secret somewhere inside.
  return /(authorization|password|token|secret|api_?key)\\?"? ?[:=]/i.test(value) && !value.includes("${")
    ? hide(value)
    : value;
}

function mapValues(config: ServerConfig, change: (place: string, name: string, value: string) => string): ServerConfig {
  const { transport } = config;
  const mapAll = (kind: string, values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(`${kind} ${name}`, name, value)]));
  if (transport.type === "stdio") {
    const args = transport.args.map((value, index) => {
      const flag = transport.args[index - 1] ?? "";
      return change("the arguments", /^-[\w-]+$/.test(flag) && !value.startsWith("-") ? flag : "", value);
    });
    return { ...config, transport: { ...transport, args, env: mapAll("the variable", transport.env) } };
  }
  const { oauth } = transport;
  return {
    ...config,
    transport: {
      ...transport,
      url: change("the URL", "", transport.url),
      headers: mapAll("the header", transport.headers),
      ...(oauth?.clientSecret && {
        oauth: { ...oauth, clientSecret: change("the client secret", "secret", oauth.clientSecret) },
      }),
    },
  };
}

/** Parts a config into what may be stored, shown and exported, and its secrets. */
export function hideSecrets(config: ServerConfig): { hidden: ServerConfig; values: SecretValues } {
  const values: SecretValues = {};
  const hidden = mapValues(config, (place, name, value) =>
    hideIn(name, value, (secret) => {
      values[place] = [...(values[place] ?? []), secret];
      return hiddenSecret;
    }),
  );
  return { hidden, values };
}

/** Leaves the keyring, which may ask to be unlocked, alone unless the config has a secret. */
export async function readConfigSecrets(store: ServerStore, id: string, hidden: ServerConfig): Promise<SecretValues> {
  return (JSON.stringify(hidden).includes(hiddenSecret) && (await store.readSecret<SecretValues>(id, "config"))) || {};
}

/** Throws where a secret, or another app's placeholder, has no value. */
export function restoreSecrets(hidden: ServerConfig, values: SecretValues): ServerConfig {
  const used = new Map<string, number>();
  const missing = (place: string): never => {
    throw new Error(`Enter the secret value of ${place} of "${hidden.name}".`);
  };
  const config = mapValues(hidden, (place, _name, value) => {
    const placeholder = /\$\{(input:|env:|workspaceFolder)[^}]*\}/.exec(value)?.[0];
    if (placeholder) throw new Error(`Replace ${placeholder} in ${place} of "${hidden.name}" with its value.`);
    return value.replaceAll(hiddenSecret, () => {
      const index = used.get(place) ?? 0;
      used.set(place, index + 1);
      return values[place]?.[index] ?? missing(place);
    });
  });
  // With some of a place's secrets edited away, there is no telling which ones remain.
  for (const [place, count] of used) if (count !== values[place]?.length) missing(place);
  return config;
}
