import { distance } from "fastest-levenshtein";
import { linesOf, shorten } from "./text.ts";
import { wordPatterns } from "./wordPatterns.ts";

/** Up to five lines for a model to copy from, in the file's order. */
export function nearestLines(text: string, wanted: string): string {
  const patterns = wordPatterns(wanted).slice(0, 8);
  const start = wanted.trim().slice(0, 100).toLowerCase();
  const lines = linesOf(text).flatMap((line, index) => {
    const score = patterns.filter((pattern) => pattern.test(line)).length + (line.includes(wanted) ? 10 : 0);
    return line.trim() ? { line: line.trimEnd(), index, score } : [];
  });
  const best = lines.sort((a, b) => b.score - a.score).slice(0, 2_000);
  return best
    .map((entry) => ({ ...entry, gap: distance(start, entry.line.slice(0, 100).toLowerCase()) }))
    .filter(({ score }) => score > 0 || best[0]?.score === 0)
    .sort((a, b) => b.score - a.score || a.gap - b.gap)
    .slice(0, 5)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => shorten(line, 200))
    .join("\n");
}
