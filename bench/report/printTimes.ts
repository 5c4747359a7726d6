import type { Result, Side } from "../cases.ts";
import { printTable, proportion, spread, sum } from "./figures.ts";

/** Medians with quartiles. A case counts toward a ratio of times only when both sides got it right. */
export function printTimes(results: Result[], peakBytes: Record<Side, number>): void {
  const of = (side: Side): Result[] => results.filter((result) => result.side === side);
  const solved = (side: Side): Result[] => of(side).filter(({ verdict }) => verdict === "right");
  const seconds = (group: Result[]): number[] => group.map(({ outcome }) => outcome.milliseconds / 1000);
  const eachSolved = (side: Side): number => sum(seconds(of(side))) / solved(side).length;
  const tokens = (side: Side, key: keyof Result["outcome"]["usage"]): string =>
    spread(
      of(side).map(({ outcome }) => outcome.usage[key]),
      0,
    );

  printTable(
    ["Side", "Right", "Seconds", "For each solved", "Prompt tokens", "Evaluated", "Generated", "Peak MB"],
    [...new Set(results.map(({ side }) => side))].map((side) => [
      side,
      proportion(solved(side).length, of(side).length),
      spread(seconds(of(side)), 2),
      solved(side).length > 0 ? eachSolved(side).toFixed(1) : "-",
      tokens(side, "promptTokens"),
      tokens(side, "evaluatedTokens"),
      tokens(side, "generatedTokens"),
      Math.round(peakBytes[side] / 1e6) || "-",
    ]),
  );

  const shared = (side: Side, other: Side): number[] =>
    seconds(solved(side).filter(({ id }) => solved(other).some((result) => result.id === id)));
  const [ours, theirs] = [shared("deskhand", "peer"), shared("peer", "deskhand")];
  if (ours.length > 0) {
    const each = spread(
      theirs.map((time, at) => time / (ours[at] ?? Number.NaN)),
      2,
    );
    console.log(
      `Both solved ${ours.length}: ${(sum(theirs) / sum(ours)).toFixed(2)}x as fast in total, ${each} by case.`,
    );
  } else if (of("deskhand").length > 0 && of("peer").length > 0) console.log("No case was solved by both sides.");
  if (solved("deskhand").length > 0 && solved("peer").length > 0) {
    console.log(
      `For each case solved, failures included: ${(eachSolved("peer") / eachSolved("deskhand")).toFixed(2)}x.`,
    );
  }
}
