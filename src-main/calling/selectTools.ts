import type { ToolSpec } from "../agent/model.ts";
import type { Ranker } from "./createRanker.ts";
import type { Ranked } from "./rankTools.ts";

/** Up to this many tools are all shown, since one set that recurs is evaluated only once. */
export const maxInView = 8;
const usualInView = 5;

/** The best five, and up to eight where the next ones are nearly as good. */
export function leadingTools<Tool>(ranked: Ranked<Tool>[]): Tool[] {
  const [best = 0, poor = 0] = [ranked[0]?.score, ranked.slice(0, 21).at(-1)?.score];
  return ranked
    .slice(0, maxInView)
    .filter(({ score }, index) => index < usualInView || score > poor + 0.3 * (best - poor))
    .map(({ tool }) => tool);
}

/** The tools to show for a request, the best fit first if a choice had to be made. */
export async function selectTools<Tool extends ToolSpec>(
  request: string,
  tools: Tool[],
  { rank }: Ranker,
): Promise<Tool[]> {
  return tools.length <= maxInView ? tools : leadingTools(await rank(request, tools));
}
