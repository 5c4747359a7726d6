import type { Item } from "../protocol/items.ts";
import type { Sql } from "./openDatabase.ts";
import type { SearchIndex } from "./searchIndex.ts";

const pageSize = 200;

/** Items come back oldest first. A branch's items and turns keep the ids that they have in the original. */
export type ItemStore = {
  /** A changed item keeps its place. */
  save(conversation: string, item: Item): void;
  all(conversation: string): Item[];
  ofTurn(conversation: string, turn: string): Item[];
  /** The newest items, or those just before the item `before`. */
  page(conversation: string, before?: string): { items: Item[]; hasEarlier: boolean };
  turnsOf(conversation: string): string[];
  conversationsWith(turn: string): string[];
};

export function itemStore(sql: Sql, index: SearchIndex): ItemStore {
  function select(clauses: string, ...parameters: unknown[]): Item[] {
    const rows = sql.all<{ body: string }>(`SELECT body FROM items ${clauses}`, ...parameters);
    return rows.map((row) => JSON.parse(row.body));
  }

  function column(source: string, parameter: string): string[] {
    return sql.all<{ value: string }>(source, parameter).map((row) => row.value);
  }

  return {
    save: (conversation, item) =>
      sql.transaction(() => {
        const row = sql.get<{ position: number }>(
          `INSERT INTO items (conversation, id, turn, body) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET body = excluded.body RETURNING position`,
          ...[conversation, item.id, item.turn, JSON.stringify(item)],
        );
        if (row) index.put(row.position, item);
      }),
    all: (conversation) => select("WHERE conversation = ? ORDER BY position", conversation),
    ofTurn: (conversation, turn) =>
      select("INDEXED BY items_by_turn WHERE conversation = ? AND turn = ? ORDER BY position", conversation, turn),
    page(conversation, before) {
      const items = select(
        `WHERE conversation = @conversation AND position < coalesce(
          (SELECT position FROM items WHERE conversation = @conversation AND id = @before), ${Number.MAX_SAFE_INTEGER}
        ) ORDER BY position DESC LIMIT ${pageSize + 1}`,
        { conversation, before: before ?? null },
      );
      return { items: items.slice(0, pageSize).reverse(), hasEarlier: items.length > pageSize };
    },
    turnsOf: (conversation) =>
      column(
        "SELECT turn AS value FROM items WHERE conversation = ? GROUP BY turn ORDER BY min(position)",
        conversation,
      ),
    conversationsWith: (turn) => column("SELECT DISTINCT conversation AS value FROM items WHERE turn = ?", turn),
  };
}
