import MiniSearch from "minisearch";
import type { Embed, ToolSpec } from "../agent/model.ts";
import { wordsOf } from "./words.ts";

export type Ranked<Tool> = { tool: Tool; score: number };
type Rankable = ToolSpec & { server?: string | null };

/** How much shared words add to the likeness of meaning, which carries across languages. */
const lexicalShare = 0.2;

function describe({ name, description, server }: Rankable): string {
  const spelled = `${server ?? ""} ${name}`
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .trim();
  return `${spelled}: ${description.replace(/\s+/g, " ").slice(0, 400)}`;
}

function lexicalScores(query: string, tools: Rankable[]): Map<number, number> {
  const index = new MiniSearch({ fields: ["text", "parameters"], tokenize: wordsOf, processTerm: (term) => term });
  index.addAll(
    tools.map((tool, id) => ({
      id,
      text: describe(tool),
      parameters: Object.keys(tool.parameters.properties ?? {}).join(" "),
    })),
  );
  const hits = index.search(query, { boost: { parameters: 0.4 } });
  // MiniSearch multiplies by the number of words that match, which would let long descriptions win.
  return new Map(hits.map(({ id, score, queryTerms }) => [id, 1 - Math.exp(-score / queryTerms.length / 12)]));
}

function likeness(a?: Float32Array, b?: Float32Array): number {
  return a?.reduce((sum, part, at) => sum + part * (b?.[at] ?? 0), 0) ?? 0;
}

/** All the tools, the best fit first. Without an embedding model, or if it fails, only shared words count. */
export async function rankTools<Tool extends Rankable>(
  query: string,
  tools: Tool[],
  embed?: Embed,
): Promise<Ranked<Tool>[]> {
  const lexical = lexicalScores(query.slice(0, 2000), tools);
  const { wanted, vectors = [] } = (await embed?.(query, tools.map(describe)).catch(() => undefined)) ?? {};

  return tools
    .map((tool, index) => ({
      tool,
      score: likeness(vectors[index], wanted) + lexicalShare * (lexical.get(index) ?? 0),
    }))
    .sort((a, b) => b.score - a.score);
}
