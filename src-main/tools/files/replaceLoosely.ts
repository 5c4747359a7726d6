/**
 * Applies the change from `before` to `after` where `text` holds `before` just once, but for its spacing and letter case.
 * Only the words that differ between the two are replaced, so the rest keeps the file's own spelling.
 */
export function replaceLoosely(text: string, before: string, after: string): string | undefined {
  const [old, fresh] = [before, after].map((line) => line.trim().split(/(\s+)/)) as [string[], string[]];
  if (old.length > 200) return undefined;
  const shortest = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shortest && old[start] === fresh[start]) start++;
  let end = 0;
  while (end < shortest - start && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  const pattern = (parts: string[]): string =>
    parts.map((part) => (part.trim() ? part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : "\\s+")).join("");
  const [head, middle, tail] = [old.slice(0, start), old.slice(start, old.length - end), old.slice(old.length - end)];
  const [only, another] = text
    .matchAll(new RegExp(`(${pattern(head)})(${pattern(middle)})${pattern(tail)}`, "gi"))
    .take(2);
  if (!only?.[0] || another) return undefined;
  const at = only.index + (only[1]?.length ?? 0);
  return text.slice(0, at) + fresh.slice(start, fresh.length - end).join("") + text.slice(at + (only[2]?.length ?? 0));
}
