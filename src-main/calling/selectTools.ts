import type { ToolSpec } from "../agent/model.ts";
import type { Ranker } from "./createRanker.ts";
import { likeness, type Ranked } from "./rankTools.ts";

/** Up to this many tools are all shown, since one set that recurs is evaluated only once. */
export const maxInView = 8;
const usualInView = 5;
/** What a tool loses for being like one already chosen, so that a family of look-alikes does not take every place. */
const sameness = { cost: 0.2, free: 0.3 };

/** The best five, and up to eight where the next ones are nearly as good. */
export function leadingTools<Tool>(ranked: Ranked<Tool>[]): Tool[] {
  const candidates = ranked.slice(0, 40);
  const [best = 0, poor = 0] = [candidates[0]?.score, candidates.slice(0, 21).at(-1)?.score];
  const chosen: Ranked<Tool>[] = [];
  const worth = ({ score, vector }: Ranked<Tool>): number =>
    score - sameness.cost * Math.max(sameness.free, ...chosen.map((other) => likeness(vector, other.vector)));
  while (chosen.length < maxInView && candidates.length > 0) {
    const worths = new Map(candidates.map((candidate) => [candidate, worth(candidate)]));
    chosen.push(...candidates.sort((a, b) => (worths.get(b) ?? 0) - (worths.get(a) ?? 0)).splice(0, 1));
  }
  return chosen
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
