const words = new Intl.Segmenter(undefined, { granularity: "word" });
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;

export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A pattern, blind to case, for each distinct word. Chinese and Japanese count by pairs of characters. */
export function wordPatterns(query: string): RegExp[] {
  const sources = new Set<string>();
  const text = query.slice(0, 500).toLowerCase();
  for (const { segment, isWordLike } of words.segment(text.replace(unspaced, " "))) {
    // A short word is inside too many others.
    const word = literalPattern(segment);
    if (isWordLike) sources.add(segment.length > 3 ? word : `(?<![a-z0-9])${word}s?(?![a-z0-9])`);
  }
  for (const run of text.match(unspaced) ?? []) {
    const signs = [...run];
    for (let at = 0; at < Math.max(1, signs.length - 1); at++) sources.add(signs.slice(at, at + 2).join(""));
  }
  return [...sources].slice(0, 24).map((source) => new RegExp(source, "iu"));
}
