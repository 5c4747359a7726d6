import type { Conversation, ConversationSettings } from "../protocol/conversations.ts";
import type { Sql } from "./openDatabase.ts";
import type { SearchIndex } from "./searchIndex.ts";

const pageSize = 100;

/** The time, but later than any other conversation's, so that it also serves as a cursor. */
const nextTime = "(SELECT max(CAST(? AS INTEGER), coalesce(max(updated_at), 0) + 1) FROM conversations)";

const selectConversations = `
  SELECT json_object('id', id, 'title', title, 'instructions', instructions, 'foldersOff', json(folders_off),
    'serversOff', json(servers_off), 'branchOf', branch_of, 'updatedAt', updated_at) AS body FROM conversations`;

export type ConversationStore = {
  /** Throws when there is none. */
  get(id: string): Conversation;
  list(before?: number): Conversation[];
  withTitleContaining(text: string): Conversation[];
  create(settings: Partial<ConversationSettings>, branchOf?: string): Conversation;
  update(id: string, changes: Partial<ConversationSettings>): Conversation;
  /** Moves it to the top of the list. */
  touch(id: string): void;
  /** With all that belongs to it. */
  delete(id: string): void;
  holdsFileContent(id: string): boolean;
  noteFileContent(id: string): void;
};

export function conversationStore(sql: Sql, index: SearchIndex): ConversationStore {
  function select(clauses: string, ...parameters: unknown[]): Conversation[] {
    const rows = sql.all<{ body: string }>(`${selectConversations} ${clauses}`, ...parameters);
    return rows.map((row) => JSON.parse(row.body));
  }

  function newest(condition: string, parameter: unknown): Conversation[] {
    return select(`WHERE ${condition} ORDER BY updated_at DESC LIMIT ${pageSize}`, parameter);
  }

  function get(id: string): Conversation {
    const [conversation] = select("WHERE id = ?", id);
    if (!conversation) throw new Error(`There is no conversation "${id}".`);
    return conversation;
  }

  function update(id: string, { title, instructions, foldersOff, serversOff }: Partial<Conversation>): Conversation {
    sql.run(
      `UPDATE conversations SET title = coalesce(?, title), instructions = coalesce(?, instructions),
        folders_off = coalesce(?, folders_off), servers_off = coalesce(?, servers_off) WHERE id = ?`,
      ...[title, instructions, JSON.stringify(foldersOff), JSON.stringify(serversOff), id],
    );
    return get(id);
  }

  return {
    get,
    update,
    list: (before = Number.MAX_SAFE_INTEGER) => newest("updated_at < ?", before),
    withTitleContaining: (text) => newest("instr(lower(title), lower(?))", text),
    create: (settings, branchOf) =>
      sql.transaction(() => {
        const id = crypto.randomUUID();
        sql.run(
          `INSERT INTO conversations (id, title, instructions, folders_off, servers_off, branch_of, updated_at)
            VALUES (?, '', '', '[]', '[]', ?, ${nextTime})`,
          ...[id, branchOf, Date.now()],
        );
        return update(id, settings);
      }),
    touch: (id) => sql.run(`UPDATE conversations SET updated_at = ${nextTime} WHERE id = ?`, Date.now(), id),
    delete(id) {
      sql.transaction(() => {
        index.forget(id);
        sql.run("DELETE FROM conversations WHERE id = ?", id);
      });
      // The log still holds the pages as they were.
      sql.get("PRAGMA wal_checkpoint(TRUNCATE)");
    },
    holdsFileContent: (id) => !!sql.get("SELECT 1 FROM conversations WHERE id = ? AND holds_file_content", id),
    noteFileContent: (id) =>
      sql.run("UPDATE conversations SET holds_file_content = 1 WHERE id = ? AND NOT holds_file_content", id),
  };
}
