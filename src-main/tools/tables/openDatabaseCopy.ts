import { chmodSync, constants, copyFileSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";

import { join } from "node:path";
import Database from "better-sqlite3";
import { type Column, quoteName, type Source, type Table } from "./source.ts";

/**
 * Opens a copy in a new `folder`, since SQLite writes files beside a database even to read it. The copy is unlinked at once,
 * so that nothing of it outlives this process.
 */
export async function openDatabaseCopy(path: string, folder: string): Promise<Source> {
  mkdirSync(folder, { mode: 0o700 });
  const copy = join(folder, "copy");
  const suffixes = ["", "-wal"];
  const changed = (): string => suffixes.map((suffix) => plainFile(path + suffix)?.mtimeMs).join();
  try {
    const before = changed();
    for (const suffix of suffixes.filter((suffix) => plainFile(path + suffix))) {
      copyFileSync(path + suffix, copy + suffix, constants.COPYFILE_FICLONE);
      chmodSync(copy + suffix, 0o600);
    }
    if (changed() !== before || (await isHalfWritten(path))) {
      throw new Error(
        "Another program is writing to it, or was interrupted while doing so. Try again, or open and close it in that program.",
      );
    }
    const database = new Database(copy);
    database.exec("PRAGMA trusted_schema = OFF; PRAGMA journal_mode = MEMORY");
    const names = database
      .prepare<[], { name: string; type: string }>(
        "SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY name",
      )
      .all();
    if (names.length === 0) throw new Error("It has no tables.");
    return { database, tables: names.map(({ name, type }) => readTable(database, name, type)), spellings: new Map() };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A link beside the database could lead out of the granted folder. */
function plainFile(path: string): { mtimeMs: number } | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats : undefined;
}

/** A journal whose header is not blank means that the file holds changes that were never committed. */
async function isHalfWritten(path: string): Promise<boolean> {
  if (!plainFile(`${path}-journal`)) return false;
  const journal = await open(`${path}-journal`);
  const { buffer } = await journal.read(Buffer.alloc(1)).finally(() => journal.close());
  return buffer[0] !== 0;
}

/** Only real tables are counted: a view can take any time. One that cannot be read does not hide the others. */
function readTable(database: Database.Database, name: string, type: string): Table {
  try {
    const columns = database
      .prepare<[string], Column>("SELECT name, upper(type) AS type FROM pragma_table_xinfo(?) WHERE hidden <> 1")
      .all(name);
    const rowCount =
      type === "table"
        ? database
            .prepare<[], number>(`SELECT count(*) FROM ${quoteName(name)}`)
            .pluck()
            .get()
        : undefined;
    return { name, columns, rowCount, notes: [] };
  } catch (error) {
    return { name, columns: [], notes: [`It cannot be read: ${(error as Error).message}.`] };
  }
}
