import type { Token } from "node-llama-cpp";

/** Where the model is: its tokens so far, the first that it may be copying from, and whether it is writing an argument. */
export type Place = { tokens: readonly Token[]; from: number; inValue: boolean };

/** The longest earlier run that ends as the text does now. It `forks` if another as long went on differently. */
type Copy = { length: number; next: number; forks: boolean };
type Tally = { tried: number; held: number };

const longestMatch = 6;
const longestGuess = 12;
const startingTries = 8;

/**
 * Guesses that the model is copying, and proposes what followed in the original. It learns how often each kind of match
 * holds, and guesses only as far as that pays.
 */
export class CopyGuesser {
  private readonly tallies = new Map<string, Tally>();
  /** What one more token in a batch costs, as a part of a step of its own. */
  private readonly relativeCost: number;

  constructor(relativeCost: number) {
    this.relativeCost = relativeCost;
  }

  guess(place: Place): Token[] {
    const copy = findCopy(place);
    let count = 0;
    for (let chance = 1; copy.length > 0 && count < longestGuess; count++) {
      const { held, tried } = this.tallyOf(count > 0 ? { length: copy.length + count, forks: false } : copy, place);
      chance *= held / tried;
      if (chance <= this.relativeCost) break;
    }
    return place.tokens.slice(copy.next, copy.next + count);
  }

  /** To be told each token that the model chose, before it is added to the tokens. */
  learn(place: Place, chosen: Token): void {
    const copy = findCopy(place);
    if (copy.length === 0) return;
    const tally = this.tallyOf(copy, place);
    // Old outcomes fade, so that guessing stops in prose and resumes in quotation.
    tally.tried = tally.tried * 0.97 + 1;
    tally.held = tally.held * 0.97 + Number(place.tokens[copy.next] === chosen);
  }

  /** At first, a match is taken to hold more often if it is longer, does not fork, or is in an argument. */
  private tallyOf({ length, forks }: Omit<Copy, "next">, { inValue }: Place): Tally {
    const matched = Math.min(length, longestMatch);
    const kind = [matched, forks, inValue].join();
    const odds = matched * (forks ? 0.4 : 0.8) * (inValue ? 2 : 1);
    const tally = this.tallies.get(kind) ?? { tried: startingTries, held: (startingTries * odds) / (1 + odds) };
    this.tallies.set(kind, tally);
    return tally;
  }
}

function findCopy({ tokens, from }: Place): Copy {
  const last = tokens.length - 1;
  let best: Copy = { length: 0, next: 0, forks: false };
  for (let end = last - 1; end >= from && best.length < longestMatch; end--) {
    let length = 0;
    while (length < longestMatch && length <= end && tokens[end - length] === tokens[last - length]) length++;
    if (length > best.length) best = { length, next: end + 1, forks: false };
    else if (length === best.length && tokens[end + 1] !== tokens[best.next]) best.forks = true;
  }
  return best;
}
