import { type Column, counted, quoteName, quoteText, type Source, type Table } from "./source.ts";
import { withoutNoise } from "./sqlFunctions.ts";

export type Value = string | number | null;

const maxChoices = 12;
const maxTablesWithRows = 5;

/** What a model needs to write SQL for the file. It also fills in each column's `choices`. */
export function describeSource({ database, tables }: Source): string {
  const parts = tables.map((table) => {
    const lines = [listColumns(table)];
    if (table.rowCount && tables.length <= maxTablesWithRows) {
      const from = `FROM ${quoteName(table.name)}`;
      const rows = database.prepare<[], unknown[]>(`SELECT * ${from} LIMIT 3`).raw().safeIntegers().all();
      lines.push("First rows:", ...rows.map((row) => rowText(row.map(plainValue), 60)));
      for (const column of table.columns.filter(({ type, doubt }) => /text|char/i.test(type) && !doubt)) {
        const name = quoteName(column.name);
        const values = database
          .prepare(`SELECT DISTINCT ${name} ${from} WHERE ${name} NOT NULL LIMIT ${maxChoices + 1}`)
          .pluck()
          .all();
        const areFew =
          values.length > 0 && values.length <= maxChoices && values.every((value) => String(value).length <= 40);
        if (areFew) column.choices = values.map(String);
        if (areFew && values.length < table.rowCount) lines.push(listChoices(column));
      }
    }
    return [...lines, ...remarks([table], table.columns)].join("\n");
  });
  return `${parts.join("\n\n")}\nUse query_table with SQL to count, total or filter all the rows.`;
}

export function listColumns({ name, rowCount, columns }: Table): string {
  const plain = (text: string): string => (/^(?!\d)[\w\P{ASCII}]+$/u.test(text) ? text : quoteName(text));
  const listed = columns.map(
    (column) => `${plain(column.name)} (${column.type || "any"}${column.unit ? `, ${column.unit}` : ""})`,
  );
  return `Table ${plain(name)} has ${rowCount === undefined ? "" : `${counted(rowCount, "row")} and `}the columns ${listed.join(", ")}.`;
}

export function listChoices({ name, choices = [] }: Column): string {
  return `Values of ${name}: ${choices.map(quoteText).join(", ")}.`;
}

/** Every decision and doubt that bears on these tables and columns. */
export function remarks(tables: Table[], columns: Column[]): string[] {
  return [
    ...tables.flatMap((table) => table.notes),
    ...columns.flatMap(({ note, doubt }) => [note ?? [], doubt ?? []].flat()),
  ];
}

/** Takes a value of a statement that returns its integers as bigints. */
export function plainValue(value: unknown): Value {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? withoutNoise(value) : String(value);
  return value instanceof Uint8Array ? `[${counted(value.length, "byte")}]` : (value as string | null);
}

export function rowText(values: Value[], maxLength = Number.POSITIVE_INFINITY): string {
  const cells = values.map((value) => String(value ?? "NULL").replace(/[\r\n]+/g, " "));
  return cells
    .map((cell) => (cell.length > maxLength ? `${cell.slice(0, maxLength).replace(/\p{Cs}$/u, "")}…` : cell))
    .join(" | ");
}
