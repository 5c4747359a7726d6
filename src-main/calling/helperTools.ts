import { startOf } from "../agent/contextBudget.ts";
import type { Embed, JsonSchema } from "../agent/model.ts";
import type { Tool } from "../agent/tool.ts";
import type { Arguments, Item } from "../protocol/items.ts";
import { rankTools } from "./rankTools.ts";
import { wordsOf } from "./words.ts";

const pageTokens = 600;

function readingTool(
  name: string,
  description: string,
  parameters: JsonSchema,
  title: string,
  read: (input: Arguments) => Promise<string> | string,
): Tool {
  return {
    name,
    server: null,
    description,
    parameters: { type: "object", ...parameters },
    plan: async (input) => ({
      arguments: input,
      effect: "read",
      preview: { title },
      fingerprint: "",
      run: async () => ({ text: await read(input) }),
    }),
  };
}

/** The model's way to ask for tools that are not in view. `onFound` brings them into view. */
export function findToolsTool(tools: Tool[], embed: Embed | undefined, onFound: (tools: Tool[]) => void): Tool {
  const parameters = {
    properties: { task: { type: "string", description: "What the tool must do" } },
    required: ["task"],
  };
  return readingTool(
    "find_tools",
    "Get more tools, when none of these fits.",
    parameters,
    "Look for more tools",
    async ({ task }) => {
      const found = (
        await rankTools(
          String(task),
          tools.filter((tool) => !tool.fileTool),
          embed,
        )
      )
        .slice(0, 4)
        .map(({ tool }) => tool);
      onFound(found);
      return `You can now call: ${found.map(({ name }) => name).join(", ")}.`;
    },
  );
}

/** The model's way to the part of a stored result that did not fit its budget. */
export function readResultTool(items: () => readonly Item[]): Tool {
  const properties = {
    result: { type: "integer", description: "Its number" },
    search: { type: "string", description: "Words to find in it" },
    page: { type: "integer", description: "Page to read instead" },
  };
  const description = "Search or page a result that was cut off.";
  return readingTool(
    "read_result",
    description,
    { properties, required: ["result"] },
    "Read more of a long result",
    (input) => {
      const whole = items().filter((item) => item.kind === "call")[Number(input.result) - 1]?.result;
      if (whole === undefined) throw new Error(`There is no result ${input.result}.`);
      const pages = split(whole, pageTokens);
      if (!input.search) {
        const number = Math.min(Math.max(1, Number(input.page ?? 2)), pages.length);
        return `${pages[number - 1]}\n[Page ${number} of ${pages.length}.]`;
      }
      const passages = pages.flatMap((page, index) =>
        split(page, pageTokens / 5).map((text) => ({ text, page: index + 1, words: new Set(wordsOf(text)), score: 0 })),
      );
      for (const word of wordsOf(String(input.search))) {
        const holders = passages.filter(({ words }) => words.has(word));
        for (const passage of holders) passage.score += 1 / holders.length;
      }
      const best = passages
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, 3);
      return best.map(({ text, page }) => `[Page ${page}] ${text.trim()}`).join("\n") || "Nothing in it matches.";
    },
  );
}

function split(text: string, tokens: number): string[] {
  const parts: string[] = [];
  for (let at = 0; at < text.length; at += parts.at(-1)?.length ?? 0) parts.push(startOf(text.slice(at), tokens));
  return parts;
}
