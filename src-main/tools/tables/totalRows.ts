import type { Row } from "./findTable.ts";
import { isMissing, type Kind } from "./readColumns.ts";
import { type DecimalMark, readNumber } from "./readNumber.ts";

const words =
  "(grand |sub-? ?)?totals?|sum|(gesamt|zwischen)?summe|gesamt|totale|totaal|suma|итого|всего|合计|总计|小计|合計|總計|小計|합계";
const mentionsTotal = new RegExp(`(?<!\\p{L})(${words})(?!\\p{L})`, "iu");
const isTotalLabel = new RegExp(`^(${words})[:：]?$`, "iu");

/**
 * Rows that repeat the sum of others, which would be counted twice. A label alone is not enough, since a shop can be
 * called Total: the row must also add up, or be empty where data would not be.
 */
export function findTotalRows(rows: Row[], kinds: Kind[]): { certain: Row[]; possible: Row[] } {
  const numeric = kinds.flatMap((kind, index) => (kind === "number" ? [index] : []));
  const marks: DecimalMark[] = ["point", "comma"];
  const sums = numeric.flatMap((column) => marks.map((mark) => ({ column, mark, all: 0, section: 0 })));
  const certain: Row[] = [];
  const possible: Row[] = [];
  if (numeric.length === 0) return { certain, possible };

  for (const [position, row] of rows.entries()) {
    const readings = kinds.map((kind, index) => (kind === "number" ? readNumber(row.cells[index] ?? "") : undefined));
    const labels = row.cells.filter((cell, index) => !readings[index] && !isMissing(cell)).map(String);
    const label = labels.find((text) => mentionsTotal.test(text));
    const isLast = position === rows.length - 1;
    const otherColumns = kinds.length - numeric.length;

    if (label || (labels.length === 0 && otherColumns > 0)) {
      const addsUp = sums.some(({ column, mark, all, section }) => {
        const value = readings[column]?.[mark];
        return value && Math.min(Math.abs(value - all), Math.abs(value - section)) < 0.005;
      });
      const hasGaps = labels.length < otherColumns || readings.filter(Boolean).length < numeric.length;
      const isPlain = labels.length === 1 && isTotalLabel.test(label ?? "");
      const isSparse = labels.length === 1 && otherColumns > 1;
      if (addsUp ? position > 1 || isPlain || isSparse : isPlain && (hasGaps || isLast)) {
        certain.push(row);
        for (const sum of sums) sum.section = 0;
        continue;
      }
      if (label && (isPlain || isSparse)) possible.push(row);
    }
    for (const sum of sums) {
      const value = readings[sum.column]?.[sum.mark] || 0;
      sum.all += value;
      sum.section += value;
    }
  }
  return { certain, possible };
}
