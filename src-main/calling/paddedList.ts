import { jsonOrNull } from "../protocol/jsonOrNull.ts";

const maxResultCharacters = 8000;

/** The longest text of each entry, if a result is a list whose entries hold no lists of their own. */
export function entriesOf(result: string): string[] | undefined {
  const list = result.length <= maxResultCharacters ? jsonOrNull(result) : null;
  if (!Array.isArray(list) || list.length === 0) return undefined;
  const values = list.map((entry) => (entry && typeof entry === "object" ? Object.values(entry) : [entry]));
  if (values.flat().some(Array.isArray)) return undefined;
  return values.map((own) => own.map(String).reduce((a, b) => (b.length > a.length ? b : a), ""));
}

/** Whether a numbered list that has given all the `entries`, one in each item, is beginning another item. */
export function padsList(entries: string[], answer: string): boolean {
  const next = /\n(\d+)$/.exec(answer.slice(-8))?.[1];
  if (next === undefined || Number(next) <= entries.length) return false;
  const items =
    answer
      .toLowerCase()
      .split(/^1\. /m)
      .slice(1)
      .at(-1)
      ?.split(/\n\d+\. /) ?? [];
  return (
    items.length === entries.length &&
    entries.every((entry) => items.some((item) => item.includes(entry.toLowerCase())))
  );
}
