/** One thing that the app puts before a request. A folder with no text is only said to exist. */
export type Shown = { tag: "file" | "folder" | "search" | "note"; path?: string; text?: string };

/** Given to query_table in place of SQL, this asks for a table's totals. */
export const totalsQuery = "SUMMARIZE";
export const fileNames = /[\p{L}\p{N}_-]{1,255}\.[a-z][a-z0-9]{1,4}\b/giu;
export const moreText = "[There is more.]";
export const moreRows = "[There is more: use query_table.]";

/** The user's message as the model reads it. */
export function withShown(request: string, shown: Shown[]): string {
  const parts = shown.map(({ tag, path, text }) => {
    const opening = path === undefined ? tag : `${tag} path=${JSON.stringify(path)}`;
    // Text that closed its own tag could pass for the user's.
    const body = text?.trimEnd().replaceAll(`</${tag}>`, `<\\/${tag}>`);
    return body === undefined ? `<${opening}/>\n` : `<${opening}>\n${body}\n</${tag}>\n`;
  });
  return parts.length > 0 ? `${parts.join("")}\nRequest: ${request}` : request;
}
