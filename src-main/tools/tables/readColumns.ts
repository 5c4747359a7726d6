import type { Row } from "./findTable.ts";
import { readDate } from "./readDate.ts";
import { currencyPattern, type DecimalMark, readNumber } from "./readNumber.ts";
import { type Cell, type Column, counted } from "./source.ts";

export type Kind = "number" | "date" | "text";

/** A column, and how to turn each of its cells into the value that is stored. */
export type ReadColumn = Column & { convert(cell: Cell): Cell | null };

/** Cells of one sort: how many, and the first. */
type Tally = { count: number; cell: Cell; row: number };

type Sort =
  | "empty"
  | "missing"
  | "number"
  | "date"
  | "text"
  | "code"
  | DecimalMark
  | "dayFirst"
  | "monthFirst"
  | "anyMark"
  | "anyOrder"
  | "noSerial";

type Survey = { tallies: Partial<Record<Sort, Tally>>; units: Set<string>; type: Kind };

export function isMissing(cell: Cell): boolean {
  return cell === "" || (typeof cell === "string" && /^([-–—]|n\/?a|nan|null|none|\p{Sc} ?-)$/iu.test(cell));
}

export function kindOf(cell: Cell): Kind {
  return readNumber(cell) ? "number" : readDate(cell) ? "date" : "text";
}

/**
 * Decides what each column holds. A spelling with two readings (1.234, 01/02/2024) follows the rest of its column,
 * then the other columns; where nothing settles it, the column stays text and carries a doubt.
 */
export function readColumns(columns: { name: string; index: number }[], rows: Row[], separator?: string): ReadColumn[] {
  const surveys = columns.map(({ index }) => survey(rows, index));

  function settle<Choice extends Sort>({ tallies, type }: Survey, choices: Choice[]): Choice | undefined {
    const [own] = choices.filter((choice) => tallies[choice]).sort((a, b) => count(tallies[b]) - count(tallies[a]));
    const others = choices.filter((choice) => surveys.some((other) => other.type === type && other.tallies[choice]));
    return own ?? (others.length === 1 ? others[0] : undefined);
  }

  return columns.map(({ name }, index) => {
    const found = surveys[index] as Survey;
    const { empty } = found.tallies;
    // The workbook reader gives such a formula as an empty cell.
    const gaps =
      empty && !separator
        ? `Column ${name} has ${counted(empty.count, "cell")} left out as empty or as a formula with no result, first in row ${empty.row}.`
        : undefined;
    if (count(empty) === rows.length) return { ...textColumn(name), type: "empty", note: gaps };
    if (found.type === "text") return textColumn(name);
    if (found.type === "date") return dateColumn(name, found, settle(found, ["dayFirst", "monthFirst"]));
    if (/(^|_)date($|_)/.test(name) && !found.tallies.noSerial && !found.tallies.text) return serialDateColumn(name);
    return withNote(numberColumn(name, found, settle(found, ["point", "comma"]), separator), gaps);
  });
}

function withNote(column: ReadColumn, note: string | undefined): ReadColumn {
  return note ? { ...column, note: `${column.note ?? ""} ${note}`.trim() } : column;
}

function count(tally: Tally | undefined): number {
  return tally?.count ?? 0;
}

function example(tally: Tally): string {
  return `"${String(tally.cell).slice(0, 60)}" in row ${tally.row}`;
}

function survey(rows: Row[], index: number): Survey {
  const tallies: Survey["tallies"] = {};
  const units = new Set<string>();
  for (const row of rows) {
    const cell = row.cells[index] ?? "";

    const tally = (sort: Sort): void => {
      tallies[sort] ??= { count: 0, cell, row: row.number };
      tallies[sort].count++;
    };
    if (cell === "") {
      tally("empty");
      continue;
    }
    const number = readNumber(cell);
    const date = number ? undefined : readDate(cell);
    if (number) {
      tally("number");
      units.add(number.unit);
      if (number.point !== number.comma)
        tally(Number.isNaN(number.comma) ? "point" : Number.isNaN(number.point) ? "comma" : "anyMark");
      if (!(number.point > 10_000 && number.point < 80_000)) tally("noSerial");
      // Postcodes, telephone and account numbers would lose digits.
      if (typeof cell === "string" && /^(0\d+|\+\d{10,}|\d{16,})$/.test(cell)) tally("code");
    } else if (date) {
      tally("date");
      if (date.dayFirst !== date.monthFirst)
        tally(!date.monthFirst ? "dayFirst" : !date.dayFirst ? "monthFirst" : "anyOrder");
    } else {
      tally(isMissing(cell) ? "missing" : "text");
    }
  }
  const half = Math.max(1, count(tallies.number) + count(tallies.date) + count(tallies.text)) / 2;
  const type =
    count(tallies.number) >= half && !tallies.code ? "number" : count(tallies.date) >= half ? "date" : "text";
  return { tallies, units, type };
}

function textColumn(name: string): ReadColumn {
  return { name, type: "text", convert: (cell) => (cell === "" ? null : String(cell)) };
}

function ambiguousColumn(name: string, problem: string, remedy: string): ReadColumn {
  return { ...textColumn(name), ambiguous: true, doubt: `Column ${name} ${problem}. ${remedy}` };
}

/** A cell that `read` cannot read is kept as it is, and puts the column in doubt. */
function typedColumn(
  name: string,
  { type, tallies }: Survey,
  strays: Sort[],
  read: (cell: Cell) => Cell | undefined,
): ReadColumn {
  const found = strays.flatMap((sort) => tallies[sort] ?? []);
  const total = found.reduce((sum, tally) => sum + tally.count, 0);
  return {
    name,
    type,
    note: tallies.missing && `In column ${name}, cells such as ${example(tallies.missing)} count as empty.`,
    doubt:
      found[0] &&
      `Column ${name} has ${counted(total, "cell")} that cannot be read as a ${type} like the others, such as ${example(found[0])}. Have the user correct the file, or write ${type}(${name}) to leave such cells out.`,
    convert: (cell) => read(cell) ?? (isMissing(cell) ? null : cell),
  };
}

function numberColumn(name: string, found: Survey, settled: DecimalMark | undefined, separator?: string): ReadColumn {
  const { anyMark } = found.tallies;
  // An amount without a sign is in the column's currency, but 0.5 beside 50% is not a percentage.
  const units = [...found.units].filter((unit, _, all) => unit || !all.some((other) => currencyPattern.test(other)));
  if (units.length > 1) {
    const listed = units.map((unit) => unit || "none").join(", ");
    return ambiguousColumn(
      name,
      `mixes units (${listed})`,
      `Write decimal_${settled ?? "point"}(${name}) for the number, and group by unit(${name}).`,
    );
  }
  if (anyMark && !settled && separator !== ",") {
    return ambiguousColumn(
      name,
      `is ambiguous: ${example(anyMark)} may have a decimal mark or a thousands separator`,
      `Ask the user, then write decimal_point(${name}) or decimal_comma(${name}).`,
    );
  }
  const mark = settled ?? "point";
  const column = typedColumn(name, found, ["text", "date", mark === "point" ? "comma" : "point"], (cell) => {
    const value = readNumber(cell)?.[mark];
    return Number.isNaN(value) ? undefined : value;
  });
  const isAssumed = anyMark && !found.tallies[mark];
  const note = isAssumed
    ? `In column ${name}, ${example(anyMark)} is read as ${column.convert(anyMark.cell)}.`
    : undefined;
  return withNote({ ...column, unit: units[0] || undefined }, note);
}

function dateColumn(name: string, found: Survey, settled: "dayFirst" | "monthFirst" | undefined): ReadColumn {
  const { anyOrder, dayFirst, monthFirst } = found.tallies;
  if (anyOrder && (!settled || (dayFirst && monthFirst))) {
    return ambiguousColumn(
      name,
      `is ambiguous: ${example(anyOrder)} may have the day or the month first`,
      `Ask the user, then write day_first(${name}) or month_first(${name}).`,
    );
  }
  return typedColumn(name, found, ["text", "number"], (cell) => {
    const date = readDate(cell);
    return date?.[settled ?? "dayFirst"] ?? date?.dayFirst ?? date?.monthFirst;
  });
}

/** Spreadsheets count days from the end of 1899, and export that count when a cell has lost its format. */
function serialDateColumn(name: string): ReadColumn {
  return {
    name,
    type: "date",
    note: `Column ${name} holds spreadsheet day numbers, which are read as dates.`,
    convert: (cell) => {
      const days = readNumber(cell)?.point;
      return days ? new Date(Date.UTC(1899, 11, 30 + Math.floor(days))).toISOString().slice(0, 10) : null;
    },
  };
}
