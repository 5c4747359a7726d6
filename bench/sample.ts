import { hash } from "node:crypto";
import type { Options } from "./options.ts";

type Sampled = { id: string; category: string };

/** An item's place depends on nothing but the seed and its own key. */
export function shuffle<Item>(items: Item[], seed: unknown, keyOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, place: hash("sha256", `${seed} ${keyOf(item)}`) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ item }) => item);
}

/** Takes from each category in turn, so a small sample is the start of a larger one. The halves ignore the seed. */
export function sample<Item extends Sampled>(
  items: Item[],
  { cases, seed, half, match = "" }: Pick<Options, "cases" | "seed" | "half" | "match">,
): Item[] {
  const halfOf = ({ id }: Item): string => (hash("sha256", id) < "8" ? "dev" : "test");
  const shuffled = shuffle(items, seed, ({ id }) => id).filter((item) => !half || halfOf(item) === half);
  return [...Map.groupBy(shuffled, ({ category }) => category).values()]
    .flatMap((group) => group.map((item, round) => ({ item, round })))
    .sort((a, b) => a.round - b.round)
    .slice(0, cases)
    .map(({ item }) => item)
    .filter(({ id, category }) => [id, category].some((text) => new RegExp(match).test(text)));
}
