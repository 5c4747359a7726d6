import type { Row } from "./findTable.ts";
import { isMissing, type Kind } from "./readColumns.ts";
import { type DecimalMark, readNumber } from "./readNumber.ts";

const words =
  "(grand |sub-? ?)?totals?|sum|(gesamt|zwischen)?summe|gesamt|totale|totaal|suma|итого|всего|合计|总计|小计|合計|總計|小計|합계";
const mentionsTotal = new RegExp(`(?<!\\p{L})(${words})(?!\\p{L})`, "iu");
const isTotalLabel = new RegExp(`^(${words})[:：]?$`, "iu");
const marks: DecimalMark[] = ["point", "comma"];

/**
 * Rows that repeat the sum of others, which would be counted twice. A label alone is not enough, since a shop can be
 * called Total: the row must also add up, or be empty where data would not be.
 */
export function findTotalRows(rows: Row[], kinds: Kind[]): { certain: Row[]; possible: Row[] } {
  const numeric = kinds.flatMap((kind, index) =>
    kind === "number" ? { index, all: { point: 0, comma: 0 }, section: { point: 0, comma: 0 } } : [],
  );
  const labelColumns = kinds.length - numeric.length;
  const certain: Row[] = [];
  const possible: Row[] = [];

  for (const [position, row] of rows.entries()) {
    const readings = kinds.map((kind, index) => (kind === "number" ? readNumber(row.cells[index] ?? "") : undefined));
    const present = numeric.filter(({ index }) => readings[index]);
    const labels = row.cells.filter((cell, index) => !readings[index] && !isMissing(cell)).map(String);
    const label = labels.find((text) => mentionsTotal.test(text));

    if (present.length > 0 && (label || (labels.length === 0 && labelColumns > 0))) {
      const isPlain = isTotalLabel.test(label ?? "");
      const hasGaps = labels.length < labelColumns || present.length < numeric.length;
      // A spreadsheet adds up the exact amounts but saves them rounded.
      const slack = isPlain && labels.length === 1 ? 0.001 : 0;
      const addingUp = present.filter(({ index, all, section }) =>
        marks.some((mark) => {
          const value = readings[index]?.[mark] ?? Number.NaN;
          return [all, section].some(
            (sum) => sum[mark] !== 0 && Math.abs(value - sum[mark]) < 0.005 + slack * Math.abs(value),
          );
        }),
      );
      const addsUp = addingUp.length === present.length && (position > 1 || (label && hasGaps));
      if (addsUp || (isPlain && hasGaps && labels.length === 1)) {
        certain.push(row);
        for (const column of numeric) column.section = { point: 0, comma: 0 };
        continue;
      }
      const isSuspect = addingUp.length > 0 && (label || position === rows.length - 1);
      if (isSuspect || (label && labels.length === 1 && (isPlain || hasGaps))) possible.push(row);
    }
    for (const { index, all, section } of present) {
      for (const mark of marks) for (const sum of [all, section]) sum[mark] += readings[index]?.[mark] || 0;
    }
  }
  return { certain, possible };
}
