import type { Token } from "node-llama-cpp";

const longestMatch = 6;
const longestGuess = 12;

/**
 * Guesses that the model is copying: finds the longest earlier run that ends as the text does now, and proposes what
 * followed it. It learns how often matches of each length hold, and guesses only as far as that pays.
 */
export class CopyGuesser {
  /** By match length. The starting counts say that longer matches hold more often. */
  private readonly record = Array.from({ length: longestMatch + 1 }, (_, length) => ({ tried: 8, held: 1 + length }));
  /** What one more token in a batch costs, as a part of a step of its own. */
  private readonly relativeCost: number;

  constructor(relativeCost: number) {
    this.relativeCost = relativeCost;
  }

  guess(tokens: readonly Token[]): Token[] {
    const { length, next } = findCopy(tokens);
    let count = 0;
    for (let chance = this.chance(length); length > 0 && chance > this.relativeCost && count < longestGuess; ) {
      count++;
      chance *= this.chance(length + count);
    }
    return tokens.slice(next, next + count);
  }

  /** To be told each token that the model chose, before it is added to `tokens`. */
  learn(tokens: readonly Token[], chosen: Token): void {
    const { length, next } = findCopy(tokens);
    const record = this.record[length];
    if (!record) return;
    // Old outcomes fade, so that guessing stops in prose and resumes in quotation.
    record.tried = record.tried * 0.97 + 1;
    record.held = record.held * 0.97 + Number(tokens[next] === chosen);
  }

  private chance(length: number): number {
    const { tried = 1, held = 0 } = this.record[Math.min(length, longestMatch)] ?? {};
    return held / tried;
  }
}

function findCopy(tokens: readonly Token[]): { length: number; next: number } {
  const last = tokens.length - 1;
  let best = { length: 0, next: 0 };
  for (let end = last - 1; end >= 0 && best.length < longestMatch; end--) {
    let length = 0;
    while (length < longestMatch && length <= end && tokens[end - length] === tokens[last - length]) length++;
    if (length > best.length) best = { length, next: end + 1 };
  }
  return best;
}
