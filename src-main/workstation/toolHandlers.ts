import { createGate } from "../agent/gate.ts";
import type { Handlers } from "../protocol/commands.ts";
import type { CallItem } from "../protocol/items.ts";
import type { Parts } from "./parts.ts";

const suggestionLimit = 20;

export function toolHandlers({
  engine,
  approvals,
  mcp,
  closing,
}: Parts): Handlers<"tools.list" | "tools.try" | "files.suggest"> {
  return {
    "tools.list": async ({ conversation }) => {
      const { toolbox, nameTools } = await engine();
      const named = [...nameTools(toolbox(conversation).tools())];
      return named.map(([name, { name: tool, server }]) => ({ name, tool, server }));
    },
    "tools.try": async (call) => {
      const gate = createGate({
        conversation: "",
        turn: "",
        signal: closing,
        tools: mcp.tools,
        checkArguments: (await engine()).checkArguments,
        ask: approvals.ask,
        holdsFileContent: () => false,
        noteFileContent: () => {},
        redact: mcp.redact,
        save: () => {},
      });
      return (await gate([call], null))[0] as CallItem;
    },
    "files.suggest": async ({ query }) => {
      const wanted = query.toLowerCase();
      const files = await (await engine()).toolbox(undefined).listFiles();
      const paths = files
        .filter((file) => !file.isFolder && file.path.toLowerCase().includes(wanted))
        .map((file) => file.path);
      const startsName = (path: string): number => Number(`/${path}`.toLowerCase().includes(`/${wanted}`));
      return paths.sort((a, b) => startsName(b) - startsName(a)).slice(0, suggestionLimit);
    },
  };
}
