import type { Database } from "better-sqlite3";
import { initial } from "./migrations/001-initial.ts";
import { search } from "./migrations/002-search.ts";

/** Forward only: a released migration is never changed. The database's `user_version` counts those applied. */
const migrations = [initial, search];

/** How many migrations the database has had. Throws for one that this release must not touch. */
export function versionOf(database: Database): number {
  const version = database.pragma("user_version", { simple: true }) as number;
  if (version <= migrations.length) return version;
  throw new Error(
    `${database.name} was written by a newer version of Deskhand, and was left untouched. Update Deskhand to open it.`,
  );
}

export function migrate(database: Database): void {
  const applyNext = database.transaction(() => {
    // Read again under the write lock: another process may be migrating too.
    const version = versionOf(database);
    const next = migrations[version];
    if (next) database.exec(next).pragma(`user_version = ${version + 1}`);
  });
  while (versionOf(database) < migrations.length) applyNext.immediate();
}
