import type { ServerConfig } from "../../protocol/servers.ts";

/** The usual `mcpServers` form, which `--mcp-config` also reads. Takes configs whose secrets are hidden. */
export function exportConfigs(configs: ServerConfig[]): string {
  const entries = configs.map(({ name, enabled, transport, access: { confined, ...allowed }, preset }) => [
    name,
    {
      ...transport,
      ...(transport.type === "stdio" && { sandbox: confined && allowed }),
      ...(!enabled && { disabled: true }),
      preset,
    },
  ]);
  return `${JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2)}\n`;
}
