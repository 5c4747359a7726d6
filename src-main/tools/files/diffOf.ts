import { structuredPatch } from "diff";
import { counted, linesOf } from "./text.ts";

const context = 3;
const removedLinesShown = 500;

/** The hunks of a unified diff. Every added line is in it; a long removal is cut short, and says so. */
export function diffOf(before: string, after: string): { diff: string; removed: number; added: number } {
  const [old, now] = [linesOf(before), linesOf(after)];
  const shared = Math.min(old.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shared && old[head] === now[head]) head++;
  while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const skipped = Math.max(0, head - context);
  const middle = (lines: string[]): string[] => lines.slice(skipped, lines.length - Math.max(0, tail - context));
  const [from, to] = [middle(old), middle(now)];
  const header = (oldStart: number, oldLines: number, newStart: number, newLines: number): string =>
    `@@ -${skipped + oldStart - +!oldLines},${oldLines} +${skipped + newStart - +!newLines},${newLines} @@`;

  const options = { context, maxEditLength: 400 };
  const isComparable = Math.abs(from.length - to.length) <= options.maxEditLength;
  const patch = isComparable && structuredPatch("", "", from.join(""), to.join(""), "", "", options);
  if (patch) {
    const lines = patch.hunks.flatMap((hunk) => [
      header(hunk.oldStart, hunk.oldLines, hunk.newStart, hunk.newLines),
      ...hunk.lines,
    ]);
    const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
    return { diff: lines.join("\n"), removed: count("-"), added: count("+") };
  }

  const signed = (sign: string, lines: string[]): string =>
    lines.map((line) => sign + line + (line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n")).join("");
  const hidden = from.length - removedLinesShown;
  const note = hidden > 0 ? `\\ ${counted(hidden, "more line")} removed\n` : "";
  const body = signed("-", from.slice(0, removedLinesShown)) + note + signed("+", to);
  const diff = `${header(1, from.length, 1, to.length)}\n${body.slice(0, -1)}`;
  return { diff, removed: from.length, added: to.length };
}
