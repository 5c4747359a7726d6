import type { Settings } from "../platform/settings.ts";
import { type ConversationStore, conversationStore } from "./conversationStore.ts";
import { type ItemStore, itemStore } from "./itemStore.ts";
import { openDatabase, type Sql } from "./openDatabase.ts";
import { type PermissionStore, permissionStore } from "./permissionStore.ts";
import { type PromptStore, promptStore } from "./promptStore.ts";
import { type RunningTurnStore, runningTurnStore } from "./runningTurnStore.ts";
import { type SearchIndex, searchIndex } from "./searchIndex.ts";

export type Store = Pick<Sql, "transaction" | "close"> & {
  conversations: ConversationStore;
  items: ItemStore;
  search: SearchIndex["find"];
  prompts: PromptStore;
  runningTurns: RunningTurnStore;
  permissions: PermissionStore;
  settings: Settings;
};

/** Opens the database of a data folder, which other processes may have open too. Its errors are fit to show. */
export function openStore(folder: string): Store {
  const sql = openDatabase(folder);
  const index = searchIndex(sql);
  return {
    conversations: conversationStore(sql, index),
    items: itemStore(sql, index),
    search: index.find,
    prompts: promptStore(sql),
    runningTurns: runningTurnStore(sql, folder),
    permissions: permissionStore(sql),
    settings: {
      get(key) {
        const row = sql.get<{ value: string }>("SELECT value FROM settings WHERE key = ?", key);
        return row && JSON.parse(row.value);
      },
      set: (key, value) => sql.run("REPLACE INTO settings VALUES (?, ?)", key, JSON.stringify(value ?? null)),
      delete: (key) => sql.run("DELETE FROM settings WHERE key = ?", key),
    },
    transaction: sql.transaction,
    close: sql.close,
  };
}
