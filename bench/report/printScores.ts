import type { Result } from "../cases.ts";
import { printTable, proportion } from "./figures.ts";

export function printScores(results: Result[]): void {
  const changesFiles = results.some(({ outcome }) => outcome.changes);
  const tests: [string, (result: Result) => unknown][] = [
    ["Right (95% interval)", ({ verdict }) => verdict === "right"],
    ["Wrong but valid", ({ verdict }) => verdict === "wrong"],
    ["Invalid", ({ verdict }) => verdict === "invalid"],
  ];
  if (changesFiles) tests.push(["Wrong changes", ({ wrongChange }) => wrongChange]);
  const sorted = results.toSorted((a, b) => a.category.localeCompare(b.category) || a.side.localeCompare(b.side));
  const groups = [...Map.groupBy(sorted, ({ category }) => category), ["All", sorted] as const];
  printTable(
    ["Category", "Side", ...tests.map(([title]) => title)],
    groups.flatMap(([category, group]) =>
      [...Map.groupBy(group, ({ side }) => side)].map(([side, own]) => [
        category,
        side,
        ...tests.map(([, test]) => proportion(own.filter(test).length, own.length)),
      ]),
    ),
  );
}
