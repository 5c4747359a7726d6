import type { ServerConfig, ServerPreset } from "../protocol/servers.ts";

type Preset = Pick<ServerPreset, "id" | "title" | "description" | "needs"> & {
  package: string;
  network: boolean;
  /** The tools of this very version that only read. */
  reads: RegExp;
};

const presets: Preset[] = [
  {
    id: "filesystem",
    title: "Filesystem",
    description: "Reads the folders that you have granted to Deskhand, and nothing else.",
    package: "@modelcontextprotocol/server-filesystem@2026.8.31",
    network: false,
    needs: [],
    reads: /^(read_\w+|list_\w+|directory_tree|search_files|get_file_info)$/,
  },
  {
    id: "browser",
    title: "Browser",
    description: "Opens, reads and operates web pages in your Chrome or Chromium, unseen and with an empty profile.",
    package: "@playwright/mcp@0.0.88",
    network: true,
    needs: [],
    reads: /^browser_(snapshot|console_messages|network_requests)$/,
  },
  {
    id: "memory",
    title: "Memory",
    description: "Keeps facts from one conversation to the next, on this machine.",
    package: "@modelcontextprotocol/server-memory@2026.8.31",
    network: false,
    needs: [],
    reads: /^(read_graph|search_nodes|open_nodes)$/,
  },
  {
    id: "github",
    title: "GitHub",
    description: "Works with issues, pull requests and code on github.com.",
    package: "@modelcontextprotocol/server-github@2025.4.8",
    network: true,
    needs: [{ env: "GITHUB_PERSONAL_ACCESS_TOKEN", label: "Personal access token", secret: true }],
    reads: /^(get|list|search)_/,
  },
  {
    id: "postgres",
    title: "PostgreSQL",
    description: "Answers from a database. Each query is one statement in a read-only transaction.",
    // The reference server takes several statements at once, so "COMMIT; DROP ..." gets past its read-only transaction.
    package: "@zeddotdev/postgres-context-server@0.1.7",
    network: true,
    needs: [{ env: "DATABASE_URL", label: "Connection URL (postgresql://user:password@host/database)", secret: true }],
    reads: /^(query|pg-schema)$/,
  },
];

export function listPresets(): ServerPreset[] {
  return presets.map(({ id, title, description, needs, network, package: spec }) => ({
    id,
    title,
    description,
    needs,
    config: {
      name: id,
      enabled: true,
      preset: id,
      transport: { type: "stdio", command: "npx", args: ["-y", spec], env: {} },
      access: { confined: true, folders: [], write: false, network },
    },
  }));
}

/** The preset that a config names, provided that it still runs that preset's code and nothing else. */
export function presetOf({ preset: id, transport }: ServerConfig): Preset | undefined {
  const preset = presets.find((candidate) => candidate.id === id);
  if (!preset || transport.type !== "stdio" || transport.cwd) return undefined;
  const sameCommand = [transport.command, ...transport.args.slice(0, 2)].join(" ") === `npx -y ${preset.package}`;
  const ownVariables = Object.keys(transport.env).every((name) => preset.needs.some(({ env }) => env === name));
  return sameCommand && ownVariables ? preset : undefined;
}
