import type Database from "better-sqlite3";

/** As saved, but trimmed. Only a workbook has numbers; an empty cell is "". */
export type Cell = string | number;

export type Column = {
  name: string;
  /** "number", "date", "text" or "empty" in a sheet; in a database, as declared. */
  type: string;
  unit?: string;
  /** Every value of a text column that has few. */
  choices?: string[];
  /** How the cells were read, where that took a decision. */
  note?: string;
  /** Why computing on the column as it stands could give a wrong answer, and what to write instead. */
  doubt?: string;
  /** Whether the doubt covers every cell, so that even a test for equality would mislead. */
  ambiguous?: boolean;
};

export type Table = { name: string; columns: Column[]; rowCount?: number; notes: string[] };

/** A file, ready for queries. Its database is never the user's file itself. */
export type Source = {
  database: Database.Database;
  tables: Table[];
  /** SQLite ignores the case of ASCII letters only. For other texts, the one spelling in use, by its lower case. */
  spellings: Map<string, string>;
};

/** "Unit Price (€)" becomes unit_price. */
export function simpleName(name: string): string {
  return name
    .replaceAll("%", " percent ")
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Those with this name in any letter case; failing that, and `loosely`, those with the one name that is like it. */
export function findNamed<Named extends { name: string }>(all: Named[], name: string, loosely = true): Named[] {
  const exact = all.filter((named) => named.name.toLowerCase() === name.toLowerCase());
  if (exact.length > 0 || !loosely) return exact;
  const near = all.filter((named) => simpleName(named.name) === simpleName(name));
  return new Set(near.map((named) => named.name)).size === 1 ? near : [];
}

/** Whether the text has letters whose other case SQLite does not know. */
export function hasOtherCase(text: string): boolean {
  return /(?![a-zA-Z])\p{Cased}/u.test(text);
}
