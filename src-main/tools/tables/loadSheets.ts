import Database from "better-sqlite3";
import { findTable } from "./findTable.ts";
import { readColumns } from "./readColumns.ts";
import type { Sheet } from "./readSheets.ts";
import { type Cell, hasOtherCase, quoteName, type Source, simpleName } from "./source.ts";

const maxColumns = 2000;

/** A database in memory, with a table for each sheet that holds one. */
export function loadSheets(sheets: Sheet[]): Source {
  const source: Source = { database: new Database(":memory:"), tables: [], spellings: new Map() };
  const nameTable = namer(source.database);
  for (const sheet of sheets)
    source.database.transaction(() => addTable(source, nameTable(sheet.name, "sheet"), sheet))();
  if (source.tables.length === 0) throw new Error("It is empty.");
  return source;
}

function addTable({ database, tables, spellings }: Source, name: string, sheet: Sheet): void {
  const found = findTable(sheet);
  if (!found) return;
  const { headings, rows, notes } = found;
  if (headings.length > maxColumns) throw new Error(`It has ${headings.length} columns; the limit is ${maxColumns}.`);
  const nameColumn = namer(database);
  const used = headings.flatMap((heading, index) =>
    heading || rows.some((row) => (row.cells[index] ?? "") !== "")
      ? [
          {
            index,
            name: nameColumn(heading.replace(/^#$/, "number"), `column_${index + 1}`),
          },
        ]
      : [],
  );
  const columns = readColumns(used, rows, sheet.separator);

  function oneSpelling(value: Cell | null): Cell | null {
    if (typeof value !== "string" || value.length > 200 || !hasOtherCase(value)) return value;
    const key = value.toLowerCase();
    if (!spellings.has(key)) spellings.set(key, value);
    return spellings.get(key) ?? value;
  }

  const definitions = columns.map(
    (column) => `${column.name} ${column.type === "number" ? "NUMERIC" : "TEXT COLLATE NOCASE"}`,
  );
  database.exec(`CREATE TABLE ${quoteName(name)} (${definitions.join()})`);
  const insert = database.prepare(`INSERT INTO ${quoteName(name)} VALUES (${columns.map(() => "?").join()})`);
  for (const { cells } of rows) {
    insert.run(used.map(({ index }, position) => oneSpelling(columns[position]?.convert(cells[index] ?? "") ?? null)));
  }
  // `convert` would keep the rows of the file in memory.
  tables.push({ name, rowCount: rows.length, notes, columns: columns.map(({ convert, ...column }) => column) });
}

/** Gives out distinct names that need no quotes. */
function namer(database: Database.Database): (wanted: string, fallback: string) => string {
  const taken = new Set<string>();

  function isKeyword(name: string): boolean {
    try {
      return database.prepare(`SELECT ${name} FROM (SELECT 7 AS ${name})`).pluck().get() !== 7;
    } catch {
      return true;
    }
  }

  return (wanted, fallback) => {
    const simple = simpleName(wanted).replace(/^(?=\d|sqlite_)/, "_") || fallback;
    const base = isKeyword(simple) ? `${simple}_` : simple;
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
    taken.add(name);
    return name;
  };
}
