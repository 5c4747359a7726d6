import { setImmediate } from "node:timers/promises";
import { shorten, splitText } from "./text.ts";
import { literalPattern, wordPatterns } from "./wordPatterns.ts";

type Passage = { index: number; place: string; text: string };

export type Passages = {
  /** `placeOf` names a line of this text for the reader; `source` is its file. */
  add(source: string, text: string, placeOf: (line: number) => string): Promise<void>;
  /** The lines that hold the whole query, or else those that hold most of its words. */
  best(): string[];
};

const pieceCharacters = 240;
const exactLimit = 20;
const rankedLimit = 6;

export function collectPassages(query: string): Passages {
  const phrase = new RegExp(literalPattern(query).replace(/\s+/g, "\\s+"), "iu");
  const words = wordPatterns(query);
  const frequency = words.map(() => 0);
  const exact = new Map<string, Passage[]>();
  /** By the words in the line and the words around it, as two bit sets: all in one group score the same. */
  const groups = new Map<string, { own: number; around: number; passages: Passage[] }>();
  let exactCount = 0;
  let pieceCount = 0;

  function wordsIn(text: string): number {
    return words.reduce((bits, word, at) => {
      if (!word.test(text)) return bits;
      frequency[at] = (frequency[at] ?? 0) + 1;
      return bits | (1 << at);
    }, 0);
  }

  /** A rare word counts for more than "the". */
  function weigh(bits: number): number {
    return frequency.reduce((sum, count, at) => sum + (bits & (1 << at) ? Math.log(1 + pieceCount / count) : 0), 0);
  }

  return {
    async add(source, text, placeOf) {
      const isExact = phrase.test(text);
      if (!isExact && (exactCount > 0 || !words.some((word) => word.test(text)))) return;
      const pieces: { text: string; line: number; bits: number }[] = [];
      for (const [line, whole] of text.split("\n").entries()) {
        for (const piece of splitText(whole.trim(), pieceCharacters)) {
          if (piece) pieces.push({ text: piece, line: line + 1, bits: isExact ? 0 : wordsIn(piece) });
          if (++pieceCount % 5_000 === 0) await setImmediate();
        }
      }
      for (const [index, { text: own, line, bits }] of pieces.entries()) {
        if (index % 20_000 === 19_999) await setImmediate();
        const [before, after] = [pieces[index - 1], pieces[index + 1]];
        const passage = (): Passage => {
          const around = [before?.text, own, after?.text].filter(Boolean).join("\n");
          return { index, place: placeOf(line), text: shorten(around, 3 * pieceCharacters) };
        };
        // The phrase may run on into later pieces, with or without a space at the cut.
        const startsHere = (gap: string): boolean => {
          let run = own;
          for (let next = index + 1; next < pieces.length && run.length < own.length + query.length; next++) {
            run += gap + pieces[next]?.text;
          }
          const at = run.search(phrase);
          return at >= 0 && at < own.length;
        };
        if (isExact && (startsHere(" ") || startsHere(""))) {
          exactCount++;
          const found = exact.get(source) ?? [];
          exact.set(source, found);
          if (found.length < exactLimit && exact.size <= exactLimit) found.push(passage());
        } else if (bits) {
          const around = ((before?.bits ?? 0) | (after?.bits ?? 0)) & ~bits;
          const group = groups.get(`${bits} ${around}`) ?? { own: bits, around, passages: [] };
          groups.set(`${bits} ${around}`, group);
          if (group.passages.length < rankedLimit) group.passages.push(passage());
        }
      }
    },
    best() {
      const print = ({ place, text }: Passage): string => `${place}:\n${text}`;
      if (exactCount > 0) {
        // Each file gets a place before any gets a second.
        const turns = [...exact.values()].flatMap((found) => found.map((passage, turn) => ({ passage, turn })));
        const shown = turns.sort((a, b) => a.turn - b.turn).slice(0, exactLimit);
        const more = `[${exactCount} matches in ${exact.size} file(s); these are the first. Search for something narrower.]`;
        return [...shown.map(({ passage }) => print(passage)), ...(exactCount > shown.length ? [more] : [])];
      }
      const ranked = [...groups.values()]
        .map(({ own, around, passages }) => ({ passages, score: weigh(own) + weigh(around) / 2 }))
        .sort((a, b) => b.score - a.score);
      const chosen: Passage[] = [];
      for (const { passages, score } of ranked) {
        if (score < (ranked[0]?.score ?? 0) / 2) break;
        for (const passage of passages) {
          const isShown = chosen.some((other) => isBeside(other, passage));
          if (!isShown && chosen.length < rankedLimit) chosen.push(passage);
        }
      }
      return chosen.length > 0 ? ["No text holds the whole phrase. The closest:", ...chosen.map(print)] : [];
    },
  };
}

function isBeside(one: Passage, other: Passage): boolean {
  const pageOf = ({ place }: Passage): string => place.replace(/, line \d+$/, "");
  return pageOf(one) === pageOf(other) && Math.abs(one.index - other.index) <= 1;
}
