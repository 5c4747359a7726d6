import querystring from "node:querystring";
import { hiddenSecret } from "../protocol/servers.ts";

export type Redactor = {
  add(secret: string | undefined): void;
  text(text: string): string;
  /** Redacts each string inside a JSON value. */
  json<Value>(value: Value): Value;
};

/** Hiding anything shorter would garble ordinary text. */
const shortestSecret = 6;

export function createRedactor(): Redactor {
  let spellings: string[] = [];
  const text = (value: string): string =>
    spellings.reduce((rest, secret) => rest.replaceAll(secret, hiddenSecret), value);
  return {
    add(secret) {
      if (!secret) return;
      // Logs come line by line, and a header's token is often echoed without its scheme.
      const parts = [secret, ...secret.split(/\r?\n/), secret.match(/\b(?:Bearer|Basic|token) +([^\s"]+)/i)?.[1] ?? ""];
      const added = parts
        .filter((part) => part.length >= shortestSecret)
        .flatMap((part) => [
          part,
          JSON.stringify(part).slice(1, -1),
          querystring.escape(part),
          querystring.unescape(part),
          Buffer.from(part).toString("base64").replace(/=+$/, ""),
        ]);
      spellings = [...new Set([...spellings, ...added])].sort((a, b) => b.length - a.length);
    },
    text,
    json: (value) =>
      spellings.length === 0
        ? value
        : JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
            typeof inner === "string" ? text(inner) : inner,
          ),
  };
}
