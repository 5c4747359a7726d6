const emoji = String.raw`\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier})?`;

/** An emoji's own joiners and selectors are matched first, so that they stay. */
const emojiOrHidden = new RegExp(
  String.raw`${emoji}(?:\u200D${emoji})*|[0-9#*]\uFE0F\u20E3|(?![\n\t ])([\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{DI}\u2800])`,
  "gu",
);

/** Spells out control, invisible and direction-changing characters, as ⟨U+202E⟩. Line feeds and tabs stay. */
export function markHidden(text: string): string {
  return text.replace(emojiOrHidden, (match, hidden?: string) => (hidden ? spell(hidden) : match));
}

/** For a name or a title, where a line break or a tab would mislead too. */
export function markHiddenInLine(text: string): string {
  return markHidden(text).replace(/[\n\t]/g, spell);
}

function spell(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}
