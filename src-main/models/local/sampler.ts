import type { ModelRequest } from "../../agent/model.ts";

export type Weighted = { probability: number };

/** Picks from candidates that come most likely first. Greedy picking looks at no more of them than it must. */
export function createSampler({
  temperature = 0,
  topP = 1,
  seed,
}: ModelRequest): <Candidate extends Weighted>(candidates: Iterable<Candidate>) => Candidate | undefined {
  let state = (seed ?? Math.random() * 2 ** 32) >>> 0;
  const random = (): number => {
    state = (state + 0x9e3779b9) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
  };
  return (candidates) => {
    const kept = [];
    let covered = 0;
    for (const candidate of candidates) {
      if (temperature <= 0) return candidate;
      kept.push(candidate);
      covered += candidate.probability;
      if (covered >= topP) break;
    }
    const best = kept[0]?.probability ?? 1;
    const weights = kept.map(({ probability }) => (probability / best) ** (1 / temperature));
    let point = random() * weights.reduce((sum, weight) => sum + weight, 0);
    for (const [index, weight] of weights.entries()) {
      point -= weight;
      if (point <= 0) return kept[index];
    }
    return kept[0];
  };
}
