const segmenter = new Intl.Segmenter("en", { granularity: "word" });

export const webAddresses = /https?:\/\/[!-~]+/g;
export const quotations = /"[^"\n]{1,400}"|“[^”\n]{1,400}”|(?<!\w)'[^'\n]{1,400}'(?!\w)/g;
export const tableName = /\.(csv|tsv|xlsx|sqlite3?|db)\b/i;

/** Words that tell nothing about which file or tool is meant. */
const functionWords = new Set(
  `a about all am an and any are as at be by can could did do does for from had has have he her him his how i if in into
   is it its just me my of off on one or our out please pls she so that the their them then there these they this those to u up
   us was we were what whats when where which who why will with would you your
   的 了 吗 呢 把 是 在 我 你 和 请 帮 一下 什么 里`.split(/\s+/),
);

/** The telling words of a request, a name or a text: split at camel case and punctuation, in lower case, and singular. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .normalize("NFKD")
    .replace(/\p{M}|['’]s\b/gu, "")
    .toLowerCase();
  // Only scripts without spaces need the segmenter, which is slow.
  const split = (run: string): string[] =>
    /^[\p{sc=Latin}\p{N}]+$/u.test(run) ? [run] : Array.from(segmenter.segment(run), ({ segment }) => segment);
  return (spaced.match(/\p{L}+|\p{N}+/gu) ?? [])
    .flatMap(split)
    .filter((word) => !functionWords.has(word))
    .map(stem);
}

function stem(word: string): string {
  if (word.length <= 3) return word.replace(/^0+(?=\d)/, "");
  return word.replace(/ies?$/, "y").replace(/(?<=x|ch|sh|ss)es$|(?<![su])s$/, "");
}

/** The last part of a path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
