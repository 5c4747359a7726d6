import type { ToolResult } from "../../agent/tool.ts";
import { messageOf } from "../../protocol/errors.ts";
import { adaptQuery, asWritten } from "./adaptQuery.ts";
import { listChoices, listColumns, plainValue, remarks, rowText, type Value } from "./describeSource.ts";
import { counted, type Source } from "./source.ts";

const maxQueryLength = 20_000;
const maxRows = 1000;
const maxCharacters = 1_000_000;

/** Every error lists the columns, since a wrong name is the usual cause. */
export function runQuery(source: Source, sql: string): ToolResult {
  try {
    return answer(source, sql);
  } catch (error) {
    const problem = messageOf(error).replace(/\.?$/, ".");
    const advice = problem.startsWith("no such column") ? " A text value goes in single quotes." : "";
    throw new Error([problem + advice, ...source.tables.map(listColumns)].join("\n"));
  }
}

function answer(source: Source, written: string): ToolResult {
  if (written.length > maxQueryLength) throw new Error(`A query can hold at most ${maxQueryLength} characters`);
  const query = adaptQuery(written, source);
  const statement = source.database.prepare<[], unknown[]>(query.sql);
  // WITH can also lead a statement that writes.
  if (!statement.reader || !statement.readonly) throw new Error("Only SELECT can be run: tables are read-only");
  const columns = statement.columns().map(({ name }) => asWritten(name));
  const rows: Value[][] = [];
  const lines: string[] = [];
  let totalRows = 0;
  let characters = 0;
  for (const row of statement.raw().safeIntegers().iterate()) {
    totalRows++;
    if (rows.length === maxRows || characters > maxCharacters) continue;
    const values = row.map(plainValue);
    const line = rowText(values);
    characters += line.length;
    if (characters > maxCharacters) continue;
    rows.push(values);
    lines.push(line);
  }

  const text = totalRows === 0 ? ["No rows match."] : [rowText(columns), ...lines];
  if (totalRows > rows.length)
    text.push(`These are the first ${rows.length} of ${counted(totalRows, "row")}. Narrow the query to see others.`);
  // Finding nothing often comes from a misspelt value.
  if (totalRows <= 1 && rows.flat().every((value) => !value))
    text.push(...query.columns.filter((column) => column.choices).map(listChoices));
  if (source.tables.length > 1 && query.tables.length === 1) text.push(`From table ${query.tables[0]?.name}.`);
  text.push(...remarks(query.tables, query.columns));
  return { text: text.join("\n"), display: [{ type: "table", columns, rows, totalRows }] };
}
