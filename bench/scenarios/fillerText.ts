import { shuffle } from "../sample.ts";

const words = (
  "river market window garden letter morning bridge teacher engine forest kitchen station winter island doctor " +
  "picture village mountain table coffee summer paper street music horse library orange castle ocean ticket"
).split(" ");

/** Common words, one token each in most vocabularies, in an order that no cache or token guesser has seen. */
export function fillerText(count: number, seed: string): string {
  const places = Array.from({ length: count }, (_, place) => place);
  return shuffle(places, seed, String)
    .map((place) => words[place % words.length])
    .join(" ");
}
