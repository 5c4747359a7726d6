import type { Item } from "../protocol/items.ts";
import type { Sql } from "./openDatabase.ts";

const hitLimit = 50;

/** Erasing a row in place scans the index for its words. From about this many rows, one rewrite is quicker. */
const rowsWorthARewrite = 100;

export type SearchIndex = {
  put(position: number, item: Item): void;
  /** Leaves no trace of its words. Call it in a transaction, before the items go. */
  forget(conversation: string): void;
  /** The newest item of each conversation that has a word starting with each word of the query. */
  find(query: string): { conversation: string; snippet: string }[];
};

export function searchIndex(sql: Sql): SearchIndex {
  return {
    put(position, item) {
      const text = searchableText(item);
      if (text) sql.run("REPLACE INTO search (rowid, words) VALUES (CAST(? AS INTEGER), ?)", position, spaced(text));
    },
    forget(conversation) {
      const itsRows = "FROM search WHERE rowid IN (SELECT position FROM items WHERE conversation = ?)";
      const isLarge = sql.get(`SELECT 1 ${itsRows} LIMIT 1 OFFSET ${rowsWorthARewrite}`, conversation);
      if (!isLarge) return sql.run(`DELETE ${itsRows}`, conversation);
      sql.run("INSERT INTO search (search, rank) VALUES ('secure-delete', 0)");
      sql.run(`DELETE ${itsRows}`, conversation);
      sql.run("INSERT INTO search (search) VALUES ('optimize')");
      sql.run("INSERT INTO search (search, rank) VALUES ('secure-delete', 1)");
    },
    find(query) {
      const words = query.split(/[\s\0]+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
      if (words.length === 0) return [];
      const match = words.map((word) => `"${spaced(word).replaceAll('"', '""')}"*`).join(" ");
      const rows = sql.all<{ conversation: string; body: string }>(
        `SELECT conversation, body FROM items WHERE position IN (
          SELECT max(position) AS newest FROM search JOIN items ON position = search.rowid WHERE search MATCH ?
          GROUP BY conversation ORDER BY newest DESC LIMIT ${hitLimit}
        ) ORDER BY position DESC`,
        match,
      );
      return rows.map(({ conversation, body }) => ({
        conversation,
        snippet: snippetOf(searchableText(JSON.parse(body)), words[0] ?? ""),
      }));
    },
  };
}

function searchableText(item: Item): string {
  if (item.kind === "call") return "";
  return item.kind === "record" ? item.changes.join("\n") : item.text;
}

/** In scripts without spaces each character is indexed as a word, so a word of any length is found as a phrase. */
function spaced(text: string): string {
  return text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/gu, " $& ");
}

function snippetOf(text: string, word: string): string {
  const start = Math.max(0, text.toLowerCase().indexOf(word.toLowerCase()) - 40);
  const end = start + 160;
  const excerpt = text.slice(start, end).replace(/\p{Cs}/gu, "");
  return `${start > 0 ? "…" : ""}${excerpt.replace(/\s+/g, " ").trim()}${end < text.length ? "…" : ""}`;
}
