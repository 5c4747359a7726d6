import { isMissing, type Kind, kindOf } from "./readColumns.ts";
import type { Sheet } from "./readSheets.ts";
import type { Cell } from "./source.ts";
import { findTotalRows } from "./totalRows.ts";

/** `number` counts from 1, as a spreadsheet does. */
export type Row = { number: number; cells: Cell[] };

export type FoundTable = { headings: string[]; rows: Row[]; notes: string[] };

const sampleSize = 200;
const maxTitleRows = 30;

/** Separates the data from what people put around it: titles, units, repeated headings, totals and footnotes. */
export function findTable(sheet: Sheet): FoundTable | undefined {
  const all = sheet.rows.map((cells, index) => ({ number: index + 1, cells })).filter((row) => filled(row) > 0);
  const sample = all.slice(0, sampleSize);
  const start = findHeader(sample);
  const header = all[start];
  if (!header) return undefined;
  const kinds = columnKinds(sample.slice(start + 1));
  const notes: string[] = [];
  const named = !looksLikeData(header, kinds);
  if (!named) notes.push("There is no header row, so the columns are numbered.");
  let rows = all.slice(named ? start + 1 : start);

  function leaveOut(what: string, unwanted: Row[]): void {
    if (unwanted.length === 0) return;
    const numbers = unwanted.slice(0, 5).map((row) => row.number);
    notes.push(
      `Left out ${what}: row ${numbers.join(", ")}${unwanted.length > 5 ? ` and ${unwanted.length - 5} more` : ""}.`,
    );
    const set = new Set(unwanted);
    rows = rows.filter((row) => !set.has(row));
  }

  leaveOut("what is above the header", all.slice(0, start));
  leaveOut(
    "the units",
    rows.slice(0, 1).filter((row) => holdsUnits(row, kinds)),
  );
  if (named && filled(header) > 1) {
    leaveOut(
      "the repeated header",
      rows.filter((row) => header.cells.every((cell, index) => cell === (row.cells[index] ?? ""))),
    );
  }
  leaveOut("the text below the table", footnotes(rows, kinds));
  if (sheet.separator) checkWidths(header, rows, sheet.separator);
  const totals = findTotalRows(rows, kinds);
  leaveOut("the totals", totals.certain);
  const [possible] = totals.possible;
  if (possible)
    notes.push(`Row ${possible.number} may be a total, but does not clearly add up, so it is counted as data.`);

  const width = rows.reduce((widest, row) => Math.max(widest, row.cells.length), header.cells.length);
  const headings = Array.from({ length: width }, (_, index) => (named ? String(header.cells[index] ?? "") : ""));
  return { headings, rows, notes };
}

function filled(row: Row): number {
  return row.cells.reduce<number>((count, cell) => (cell === "" ? count : count + 1), 0);
}

/** For each column, the kind of most of its cells. */
function columnKinds(rows: Row[]): Kind[] {
  return Array.from({ length: Math.max(0, ...rows.map((row) => row.cells.length)) }, (_, index) => {
    const kinds = rows
      .map((row) => row.cells[index] ?? "")
      .filter((cell) => !isMissing(cell))
      .map(kindOf);
    const most = (kind: Kind): boolean =>
      kinds.filter((other) => other === kind).length * 2 >= Math.max(1, kinds.length);
    return (["number", "date"] as const).find(most) ?? "text";
  });
}

/** The first row that spans most of the table, unless a fuller row of labels shows it to be part of a title. */
function findHeader(rows: Row[]): number {
  const widths = rows.map(filled);
  const usualWidth = widths.toSorted((a, b) => a - b)[Math.floor(widths.length * 0.9)] ?? 0;
  let start = widths.findIndex((width) => width * 2 > usualWidth);
  for (let index = 0; index < Math.min(rows.length - 1, maxTitleRows); index++) {
    const row = rows[index] as Row;
    if (row.cells.some((cell) => kindOf(cell) !== "text")) continue;
    const labelsValues = columnKinds(rows.slice(index + 1, index + 21)).some(
      (kind, column) => kind !== "text" && !isMissing(row.cells[column] ?? ""),
    );
    // A header with few names is taken where the row below it could not be one.
    const isAboveData = index === start - 1 && looksLikeData(rows[start] as Row, columnKinds(rows.slice(start)));
    if (isAboveData && (labelsValues || row.cells[0] === "")) start = index;
    if (index <= start) continue;
    const afterGap = row.number > (rows[index - 1] as Row).number + 1;
    const gain = filled(row) - Math.max(...widths.slice(0, index));
    const followsDetails = gain === 0 && afterGap && labelsValues && holdsNoData(rows.slice(0, index), row);
    if (followsDetails || (gain > 0 && (afterGap || labelsValues))) start = index;
  }
  return start;
}

/** Export details are pairs of a label and a value; anything wider above a gap is a table of its own. */
function holdsNoData(above: Row[], header: Row): boolean {
  return above.every((row) => filled(row) <= 2 && String(row.cells) !== String(header.cells));
}

function looksLikeData(row: Row, kinds: Kind[]): boolean {
  const values = kinds.flatMap((kind, index) => (kind === "text" ? [] : [{ kind, cell: row.cells[index] ?? "" }]));
  return (
    values.every(({ kind, cell }) => kindOf(cell) === kind) &&
    values.some(({ cell }) => !/^(19|20)\d\d$/.test(String(cell)))
  );
}

function holdsUnits(row: Row, kinds: Kind[]): boolean {
  const isUnit = (cell: Cell, index: number): boolean =>
    kinds[index] === "text" ? /^(-?|[[(].*[\])])$/.test(String(cell)) : !/\d|^#/.test(String(cell));
  return row.cells.every(isUnit) && row.cells.some((cell, index) => kinds[index] === "number" && !isMissing(cell));
}

/** The last rows, where each is a lone text that stands after a gap or where a value belongs. */
function footnotes(rows: Row[], kinds: Kind[]): Row[] {
  const isLoneText = (row: Row): boolean =>
    filled(row) === 1 && row.cells[0] !== "" && kindOf(row.cells[0] ?? "") === "text";
  const end = rows.findLastIndex((row) => !isLoneText(row));
  const last = rows[end];
  if (!last || filled(last) < 2) return [];
  const tail = rows.slice(end + 1);
  return tail.filter((row, index) => kinds[0] !== "text" || row.number > last.number + 1 + index);
}

/** A separator in an unquoted cell shifts the cells after it into the wrong columns. */
function checkWidths(header: Row, rows: Row[], separator: string): void {
  const width = header.cells.length;
  for (const { number, cells } of rows) {
    if (cells.length <= width) continue;
    if (
      cells.slice(width).some(Boolean) ||
      (separator === "," && /(^|,)\D?\d{1,3},\d{3}(\.\d+)?,/.test(cells.join()) && rows[0]?.cells.length === width)
    ) {
      throw new Error(
        `Row ${number} has ${cells.length} cells, but the header has ${width}: ${cells.join(separator).slice(0, 200)}. Put quotes around each value that holds "${separator}".`,
      );
    }
  }
}
