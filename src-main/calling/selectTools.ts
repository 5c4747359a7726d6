import type { Embed, ToolSpec } from "../agent/model.ts";
import { type Ranked, rankTools } from "./rankTools.ts";

/** Up to this many tools are all shown, since one set that recurs is evaluated only once. */
export const maxInView = 8;
const usualInView = 5;

/** The best five, and up to `limit` where the next ones are nearly as good. */
export function leadingTools<Tool>(ranked: Ranked<Tool>[], limit = maxInView): Tool[] {
  const [best = 0, last = 0] = [ranked[0]?.score, ranked[Math.min(ranked.length - 1, 20)]?.score];
  const isClose = (score: number): boolean => score > last + Number(process.env.CLOSE ?? 0.3) * (best - last);
  return ranked
    .slice(0, limit)
    .filter(({ score }, index) => index < usualInView || isClose(score))
    .map(({ tool }) => tool);
}

/** Chooses the tools to show for a request. They keep their order, so that the same set makes the same prompt. */
export function createSelector(
  embed?: Embed,
): <Tool extends ToolSpec>(query: string, tools: Tool[]) => Promise<Tool[]> {
  return async (query, tools) => {
    if (tools.length <= maxInView) return tools;
    const chosen = leadingTools(await rankTools(query, tools, embed));
    return tools.filter((tool) => chosen.includes(tool));
  };
}
