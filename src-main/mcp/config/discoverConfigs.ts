import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ServerConfig } from "../../protocol/servers.ts";
import { parseServerConfigs } from "../parseConfig.ts";

export type Discovered = { app: string; servers: ServerConfig[] };

/** The servers that other apps on this machine have configured. A file that holds no readable list is passed over. */
export async function discoverConfigs(): Promise<Discovered[]> {
  const home = homedir();
  const settings =
    process.platform === "darwin"
      ? join(home, "Library", "Application Support")
      : process.env.XDG_CONFIG_HOME || join(home, ".config");
  const files: [app: string, path: string][] = [
    ["Claude Desktop", join(settings, "Claude", "claude_desktop_config.json")],
    ["Cursor", join(home, ".cursor", "mcp.json")],
    ["VS Code", join(settings, "Code", "User", "mcp.json")],
    ["VS Code settings", join(settings, "Code", "User", "settings.json")],
    ["LM Studio", join(home, ".lmstudio", "mcp.json")],
  ];
  const read = await Promise.allSettled(
    files.map(async ([app, path]) => ({
      app,
      servers: parseServerConfigs(await readFile(path, "utf8"), { trusted: false }),
    })),
  );
  return read.flatMap((result) => (result.status === "fulfilled" && result.value.servers.length ? [result.value] : []));
}
