import { globSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Call } from "../cases.ts";

export type Files = Record<string, string | Buffer>;
export type ServerCommand = { command: string; args: string[]; env: Record<string, string> };

/** `files` is the granted folder. `scratch` holds what MCP servers keep. */
export type Workspace = { files: string; scratch: string };

/** An evaluation must reach no address but one that its request names. Everything else is approved. */
export function isDenied({ tool, arguments: input }: Call, prompt: string): boolean {
  if (tool === "fetch_page") return !prompt.split(" ").includes((input as { url: string }).url);
  return ["search_web", "gzip-file-as-resource"].includes(tool);
}

/** The folders themselves stay, since a warm process has been granted one. */
export function resetWorkspace(workspace: Workspace, files: Files): void {
  for (const folder of [workspace.files, workspace.scratch]) {
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace.files, path)), { recursive: true });
    writeFileSync(join(workspace.files, path), text);
  }
}

export function readChanges({ files: folder }: Workspace, before: Files): Record<string, string | null> {
  const after: Record<string, string | null> = Object.fromEntries(Object.keys(before).map((path) => [path, null]));
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path);
    if (entry.isFile()) after[name] = readFileSync(path, "utf8");
    // No task asks for an empty folder, so a new one is a change too.
    else if (readdirSync(path).length === 0 && !Object.keys(before).some((file) => file.startsWith(`${name}/`)))
      after[`${name}/`] = "";
  }
  return Object.fromEntries(Object.entries(after).filter(([path, text]) => text !== before[path]?.toString()));
}

export function serverCommand(name: string, { scratch }: Workspace): ServerCommand {
  const pattern =
    name === "example"
      ? "resources/example-server*.*js"
      : `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`;
  const root = join(import.meta.dirname, "../..");
  const [script] = globSync(pattern, { cwd: root });
  if (!script) throw new Error(`The MCP server "${name}" is not at ${pattern}.`);
  const env = { ELECTRON_RUN_AS_NODE: "1", MEMORY_FILE_PATH: join(scratch, "memory.jsonl") };
  return { command: process.execPath, args: [join(root, script)], env };
}
