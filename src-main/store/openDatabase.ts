import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite, { type Database, type Statement } from "better-sqlite3";
import { codeOf, explainFailure } from "./explainFailure.ts";
import { migrate, versionOf } from "./migrate.ts";

const lockWaitMilliseconds = 15_000;

/** SQLite with statements prepared once and failures explained. */
export type Sql = {
  run(source: string, ...parameters: unknown[]): void;
  get<Row>(source: string, ...parameters: unknown[]): Row | undefined;
  all<Row>(source: string, ...parameters: unknown[]): Row[];
  /** Takes the write lock at once, so that what `work` reads still holds when it commits. May be nested. */
  transaction<Result>(work: () => Result): Result;
  close(): void;
};

export function openDatabase(folder: string): Sql {
  function explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explainFailure(error, folder);
    }
  }

  const database = explained(() => connect(folder));
  const statements = new Map<string, Statement>();
  const transact = database.transaction((work: () => unknown) => work());

  function prepared(source: string): Statement {
    const statement = statements.get(source) ?? database.prepare(source);
    statements.set(source, statement);
    return statement;
  }

  return {
    run: (source, ...parameters) => void explained(() => prepared(source).run(...parameters)),
    get: (source, ...parameters) => explained(() => prepared(source).get(...parameters) as never),
    all: (source, ...parameters) => explained(() => prepared(source).all(...parameters) as never),
    transaction: (work) => explained(() => transact.immediate(work) as never),
    close: () => void database.close(),
  };
}

function connect(folder: string): Database {
  const path = join(folder, "deskhand.db");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    // SQLite would make it readable by all. Its side files inherit this mode.
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  const database = new Sqlite(path, { timeout: lockWaitMilliseconds });
  try {
    versionOf(database);
    switchToWriteAheadLog(database);
    database.exec("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
    migrate(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** When two processes make this switch at once, SQLite fails one of them without waiting. */
function switchToWriteAheadLog(database: Database): void {
  const deadline = Date.now() + lockWaitMilliseconds;
  for (;;) {
    try {
      database.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (codeOf(error) !== "SQLITE_BUSY" || Date.now() > deadline) throw error;
    }
  }
}
