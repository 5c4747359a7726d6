import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { z } from "zod";
import { oauthSchema, type ServerConfig, serverConfigSchema } from "../protocol/servers.ts";

const maxCharacters = 1_000_000;
const text = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
const texts = z.record(z.string(), text.nullable()).nullish();

const entrySchema = z.object({
  name: z.string().optional(),
  type: z.string().optional(),
  transport: z.string().optional(),
  command: z.string().trim().optional(),
  args: z.array(text).nullish(),
  env: texts,
  cwd: z.string().nullish(),
  url: z.string().trim().optional(),
  serverUrl: z.string().trim().optional(),
  headers: texts,
  oauth: oauthSchema.optional(),
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
  preset: z.string().optional(),
  sandbox: z.unknown().optional(),
});
type Entry = z.infer<typeof entrySchema>;

const sandboxSchema = z.union(
  [z.boolean(), z.strictObject({ folders: z.array(z.string()), write: z.boolean(), network: z.boolean() }).partial()],
  '"sandbox" is false, or an object with "folders" (a list), "write" and "network" (true or false)',
);

/**
 * Reads the server lists of Claude Desktop, Cursor, VS Code and LM Studio, or a part of one. Only a trusted list, which
 * the user wrote for Deskhand, can widen a server's access or read environment variables.
 */
export function parseServerConfigs(json: string, { trusted }: { trusted: boolean }): ServerConfig[] {
  const root = readJson(json);
  const list = field(root, "mcpServers") ?? field(root, "servers") ?? field(field(root, "mcp"), "servers");
  const entries = list ?? (isEntry(root) ? [root] : root);
  if (typeof entries !== "object" || !entries || !(list || Object.values(entries).some(isEntry))) {
    throw new Error('No servers were found. Expected {"mcpServers": {"NAME": {"command": "...", "args": []}}}.');
  }
  const configs = Object.entries(entries).map(([key, value]) => {
    try {
      return toConfig(Array.isArray(entries) ? undefined : key, entrySchema.parse(value), trusted);
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      const faults = error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
      throw new Error(`The server "${key}" cannot be read. ${faults.join("; ")}.`);
    }
  });
  const repeated = configs.find(({ name }, index) => configs.findIndex((other) => other.name === name) < index);
  if (repeated) throw new Error(`Two servers are named "${repeated.name}". Rename one.`);
  return configs;
}

function readJson(json: string): unknown {
  if (json.length > maxCharacters) throw new Error("A server list can hold at most 1,000,000 characters.");
  // People copy from instructions: with the code fence, or `"name": {...}` without the braces around it.
  const pasted = json.replace(/^\uFEFF|^ *```\w*/gm, "");
  const source = pasted.trimStart().startsWith('"') ? `{${pasted}\n}` : pasted;
  const options = { allowTrailingComma: true };
  const keys: Set<string>[] = [];
  const fail = (line: number, reason: string): never => {
    throw new Error(`The server list is not valid JSON: ${reason} on line ${line + 1}.`);
  };
  visit(
    source,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (keys.at(-1)?.has(key)) fail(line, `"${key}" appears twice`);
        keys.at(-1)?.add(key);
      },
      onError: (code: ParseError["error"], _offset, _length, line) =>
        fail(
          line,
          printParseErrorCode(code)
            .replace(/\B[A-Z]/g, " $&")
            .toLowerCase(),
        ),
    },
    options,
  );
  return parse(source, [], options);
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value ? Reflect.get(value, key) : undefined;
}

function isEntry(value: unknown): boolean {
  return ["command", "url", "serverUrl"].some((key) => typeof field(value, key) === "string");
}

function toConfig(key: string | undefined, entry: Entry, trusted: boolean): ServerConfig {
  const expand = (value: string): string =>
    value
      .replace(/^~(?=\/|$)|\$\{userHome\}/g, homedir)
      .replace(/\$\{(?:env:)?(\w+)\}/g, (whole, name: string) => (trusted && process.env[name]) || whole);
  const expandAll = (values: Entry["env"]): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]])),
    );

  const url = entry.url ?? entry.serverUrl;
  const [command, ...args] = commandLine(entry).map(expand);
  const name = key ?? entry.name ?? suggestName(url, [command ?? "", ...args]);
  let transport: ServerConfig["transport"];
  if (command) {
    transport = {
      type: "stdio",
      command,
      args,
      env: expandAll(entry.env),
      ...(entry.cwd && { cwd: expand(entry.cwd) }),
    };
  } else if (url) {
    const type = (entry.type ?? entry.transport)?.toLowerCase() === "sse" ? "sse" : "http";
    transport = {
      type,
      url: expand(url),
      headers: expandAll(entry.headers),
      ...(entry.oauth && { oauth: entry.oauth }),
    };
  } else throw new Error(`The server "${name}" has neither a "command" nor a "url".`);

  const sandbox = trusted ? sandboxSchema.parse(entry.sandbox ?? true) : true;
  const { folders = [], write = false, network = false } = typeof sandbox === "object" ? sandbox : {};
  return serverConfigSchema.parse({
    name,
    enabled: entry.enabled ?? !entry.disabled,
    transport,
    access: { confined: sandbox !== false, folders: folders.map((folder) => resolve(expand(folder))), write, network },
    ...(entry.preset && { preset: entry.preset }),
  });
}

function commandLine({ command, args }: Entry): string[] {
  if (!command) return [];
  // Cursor takes a whole line as the command.
  const words =
    args?.length || existsSync(command)
      ? [command, ...(args ?? [])]
      : (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
  // Instructions for Windows put `cmd /c` first.
  return words[0] === "cmd" && words[1] === "/c" ? words.slice(2) : words;
}

function suggestName(url: string | undefined, [command = "", ...args]: string[]): string {
  if (!command) return URL.parse(url ?? "")?.hostname || "server";
  const launched = /^(npx|uvx|node|python3?)$/.test(basename(command)) && args.find((word) => !word.startsWith("-"));
  return basename(launched || command).replace(/(?<=.)[@.].*/, "");
}
