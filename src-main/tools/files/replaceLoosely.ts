import { diffArrays } from "diff";

/** Bounds the work of matching and comparing. Words and the gaps between them count alike. */
const mostParts = 200;

/**
 * Applies the change from `before` to `after` where `text` holds `before` just once, but for its spacing, its letter case
 * and the quotes of a JSON setting. Only the words that differ between the two are replaced, so the rest keeps the file's own spelling.
 */
export function replaceLoosely(text: string, before: string, after: string): string | undefined {
  const [old, fresh] = [before, after].map((line) => line.trim().split(/(:?\s+)/)) as [string[], string[]];
  if (!old[0] || old.length > mostParts) return undefined;
  const gap = (part: string): string => (part.startsWith(":") ? '"?:\\s+"?' : "\\s+");
  const groups = old.map((part, index) => `(${index % 2 ? gap(part) : RegExp.escape(part)})`).join("");
  // A lookahead also finds the occurrences that overlap.
  const [only, another] = text.matchAll(new RegExp(`(?=${groups})`, "gi")).take(2);
  if (!only || another) return undefined;
  const found = only.slice(1);
  const end = only.index + found.join("").length;
  const parts = diffArrays(old, fresh, { maxEditLength: 10 * mostParts })?.flatMap(({ added, removed, value }) => {
    if (added) return value;
    const own = found.splice(0, value.length);
    return removed ? [] : own;
  });
  return parts && text.slice(0, only.index) + parts.join("") + text.slice(end);
}
