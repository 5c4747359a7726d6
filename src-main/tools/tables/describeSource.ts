import { describeTotals } from "./describeTotals.ts";
import { type Column, counted, quoteName, quoteText, type Source, type Table } from "./source.ts";
import { withoutNoise } from "./sqlFunctions.ts";

export type Value = string | number | null;

const maxChoices = 12;
const maxCategories = 200;
const maxTablesWithRows = 5;

/** What a model needs to write SQL for the file. It also completes the columns with what their values show. */
export function describeSource({ database, tables }: Source): string {
  const parts = tables.map((table) => {
    const lines = [listColumns(table)];
    if (table.rowCount && tables.length <= maxTablesWithRows) {
      const from = `FROM ${quoteName(table.name)}`;
      const rows = database.prepare<[], unknown[]>(`SELECT * ${from} LIMIT 3`).raw().safeIntegers().all();
      lines.push("First rows:", ...rows.map((row) => rowText(row.map(plainValue), 60)));
      for (const column of table.columns.filter(({ type, doubt }) => /text|char/i.test(type) && !doubt)) {
        surveyValues(database, table, column);
        if (column.choices && column.choices.length < table.rowCount) lines.push(listChoices(column));
      }
      lines.push(...describeTotals({ database }, table));
    }
    return [...lines, ...remarks([table], table.columns)].join("\n");
  });
  return `${parts.join("\n\n")}\nUse query_table with SQL to count, total or filter all the rows.`;
}

/** Keeps the values of a column that has few, and points out two that were probably meant as one. */
function surveyValues(database: Source["database"], table: Table, column: Column): void {
  const name = quoteName(column.name);
  const sql = `SELECT DISTINCT ${name} FROM ${quoteName(table.name)} WHERE ${name} NOT NULL LIMIT ${maxCategories + 1}`;
  const values = database.prepare(sql).pluck().all().map(String);
  if (values.length === 0 || values.length > maxCategories || values.some((value) => value.length > 40)) return;
  if (values.length <= maxChoices) column.choices = values;
  const bare = (value: string): string => value.toLowerCase().replace(/\s|[.,;]$/g, "");
  const alike = [...Map.groupBy(values, bare).values()].find((group) => group.length > 1);
  if (alike) column.note = `In column ${column.name}, ${alike.map(quoteText).join(" and ")} count as different values.`;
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
