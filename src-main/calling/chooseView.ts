import type { Embed } from "../agent/model.ts";
import type { Tool } from "../agent/tool.ts";
import type { Item } from "../protocol/items.ts";
import type { Ranker } from "./createRanker.ts";
import { type Ranked, rankTools } from "./rankTools.ts";
import { leadingTools, maxInView } from "./selectTools.ts";

export type Need = {
  items: readonly Item[];
  /** Tools that must be in view, the most important first. */
  required: Tool[];
  /** In view whenever some tools are not. */
  findTools: Tool;
};

/**
 * The tools for the next step: the file tools, and a few of the others. A new set costs a new prompt, so the last set
 * stays while it still serves, and a request about files gets the set that such requests always get.
 */
export async function chooseView(
  tools: Tool[],
  { items, required, findTools }: Need,
  { rank }: Ranker,
): Promise<Tool[]> {
  const fixed = tools.filter((tool) => tool.fileTool);
  const others = tools.filter((tool) => !tool.fileTool);
  const extra = required.filter((tool) => !tools.includes(tool));
  if (others.length + extra.length <= maxInView) return [...fixed, ...others, ...extra];

  const requests = items.filter((item) => item.kind === "user");
  const request = requests.at(-1);
  const ranked = await rank(request?.text ?? "", tools);
  const rankedOthers = ranked.filter(({ tool }) => !tool.fileTool);
  const servesBetter = aheadOfFileTools(ranked, items).length > 0;
  const wanted = request?.text && servesBetter ? leadingTools(rankedOthers) : others.filter((tool) => !tool.server);

  const offered = items.findLast((item) => item.kind === "step" && item.offered.length > 0);
  const last = others.filter(({ name }) => offered?.kind === "step" && offered.offered.includes(name));
  const recent = new Set(requests.slice(-2).map(({ turn }) => turn));
  const used = others.filter(({ name, server }) =>
    items.some((item) => item.kind === "call" && recent.has(item.turn) && item.tool === name && item.server === server),
  );
  const needed = [...required.filter((tool) => !tool.fileTool), ...(servesBetter ? wanted.slice(0, 3) : [])];
  const stillServes = last.length > 0 && needed.every((tool) => last.includes(tool) || extra.includes(tool));
  const chosen = new Set(
    [...new Set([...needed, ...(stillServes ? last : [...used.slice(-2), ...wanted])])].slice(0, maxInView - 1),
  );
  return [...fixed, ...[...others, ...extra].filter((tool) => chosen.has(tool)), findTools];
}

/** Beside the file tools and their examples, a small model overlooks a server's tools. These are the ones to point it to. */
export async function favouredTools(view: Tool[], items: readonly Item[], embed?: Embed): Promise<Ranked<Tool>[]> {
  if (!view.some((tool) => tool.fileTool) || !view.some((tool) => tool.server)) return [];
  const request = items.findLast((item) => item.kind === "user")?.text ?? "";
  return aheadOfFileTools(await rankTools(request, view, embed), items);
}

/** The servers' tools that fit better than any file tool, scored by their lead. Files found for the request count against them. */
function aheadOfFileTools(ranked: Ranked<Tool>[], items: readonly Item[]): Ranked<Tool>[] {
  const turn = items.findLast((item) => item.kind === "user")?.turn;
  const foundFiles = items.some((item) => item.kind === "call" && item.step === null && item.turn === turn);
  const toBeat = (ranked.find(({ tool }) => tool.fileTool)?.score ?? Number.NEGATIVE_INFINITY) + (foundFiles ? 0.1 : 0);
  return ranked.flatMap(({ tool, score }) => (tool.server && score > toBeat ? { tool, score: score - toBeat } : []));
}
