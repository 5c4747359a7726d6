import { startOf } from "../agent/contextBudget.ts";
import type { Embed, Message, Model, ToolSpec } from "../agent/model.ts";
import { addUsage, noUsage, type Usage } from "../protocol/items.ts";
import { type Ranked, rankTools } from "./rankTools.ts";
import { uses } from "./techniques.ts";

export type Ranker = {
  rank<Tool extends ToolSpec>(request: string, tools: Tool[]): Promise<Ranked<Tool>[]>;
  /** A reply's usage, with what ranking has cost since this was last asked. */
  addCost(usage: Usage): Usage;
};

/** A request that scores this with some tool already speaks in that tool's words. */
const clearFit = 0.7;
const requestTokens = 120;

const restating: Message[] = [
  { role: "system", text: "Say in a few English words what a software tool must do to serve each request." },
  ...Object.entries({
    "tell Ann I'm running late": "send a message or email",
    "it's too dark in the bedroom": "switch on smart lights",
    "am i free on friday after lunch": "list calendar events",
  }).flatMap(([request, text]): Message[] => [
    { role: "user", text: `Request: ${request}` },
    { role: "assistant", text, calls: [] },
  ]),
];

/**
 * A small embedding model does not know that an umbrella calls for a weather forecast, and the language model does. So
 * when no tool clearly fits, the language model says what is needed, and that is searched for with the request.
 */
export function createRanker(model: Pick<Model, "aside">, embed?: Embed): Ranker {
  let cost = noUsage;
  return {
    async rank(request, tools) {
      const ranked = await rankTools(request, tools, embed);
      if (!request || (ranked[0]?.score ?? 0) >= clearFit || !uses("restating")) return ranked;
      const question: Message = { role: "user", text: `Request: ${startOf(request, requestTokens)}` };
      const need = await model.aside?.([...restating, question]).catch(() => undefined);
      if (!need) return ranked;
      cost = addUsage(cost, { ...need.usage, promptTokens: 0 });
      return rankTools(`${need.text}: ${request}`, tools, embed);
    },
    addCost(usage) {
      const total = addUsage(usage, cost);
      cost = noUsage;
      return total;
    },
  };
}
