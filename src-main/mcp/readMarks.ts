import { createHash } from "node:crypto";
import { structuredPatch } from "diff";
import type { ServerConfig, ServerTool } from "../protocol/servers.ts";
import type { ToolSettings } from "./config/openServerStore.ts";
import type { ToolDefinition } from "./connection/listOffers.ts";
import { presetOf } from "./presets.ts";

/** What a "read" mark vouches for: the tool's whole definition and the server's command, with keys in a fixed order. */
export function markOf(config: ServerConfig, tool: ToolDefinition): { mark: string; marked: string } {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const marked = `${JSON.stringify({ server: config.transport, tool: tool.declared }, sorted, 2)}\n`;
  return { mark: createHash("sha256").update(marked).digest("hex"), marked };
}

export function describeTool(config: ServerConfig, tool: ToolDefinition, settings: ToolSettings = {}): ServerTool {
  const { name, description, parameters, hint } = tool;
  const now = settings.marked === undefined ? undefined : markOf(config, tool);
  const marked = settings.mark === undefined ? presetOf(config)?.reads.test(name) : settings.mark === now?.mark;
  return {
    name,
    description,
    parameters,
    hint,
    enabled: settings.enabled ?? true,
    // Four bytes to a token holds roughly for JSON in English and in Chinese.
    approximateTokens: Math.ceil(Buffer.byteLength(JSON.stringify({ name, description, parameters })) / 4),
    markedRead: Boolean(marked) && hint !== "writes",
    ...(now && !marked && { change: difference(settings.marked ?? "", now.marked) }),
  };
}

function difference(before: string, after: string): string {
  if (before === after) return "The definition was changed, and then changed back.";
  const hunks = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: 2000 })?.hunks;
  if (!hunks) return "Most of the definition has changed.";
  return hunks
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .join("\n");
}
