import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { codeOf } from "./explainFailure.ts";

/**
 * Locks a file until the returned function is called or this process ends, however it ends. Unlike a process id, a
 * lock is never reused. Node cannot lock files, so SQLite does it, on an empty database.
 */
export function holdLock(path: string): () => void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const lock = new Sqlite(path).exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  return () => {
    lock.close();
    rmSync(path, { force: true });
  };
}

export function isLocked(path: string): boolean {
  let probe: Database | undefined;
  try {
    probe = new Sqlite(path, { readonly: true, timeout: 0 });
    probe.pragma("schema_version");
    return false;
  } catch (error) {
    return codeOf(error) === "SQLITE_BUSY";
  } finally {
    probe?.close();
  }
}
