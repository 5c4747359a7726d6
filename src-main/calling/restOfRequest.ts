import { doneWord } from "../agent/contextBudget.ts";
import { type Shown, withShown } from "../agent/lookUpText.ts";
import type { Message, ModelRequest } from "../agent/model.ts";
import { type Evidence, isUsedIn } from "./evidenceOf.ts";
import { quotations, wordsOf } from "./words.ts";

const clauseEnd = /[.,;!?](?= )|[。，；！？]| (?=(?:and|then) )/gi;
const maxRequestCharacters = 600;
const maxShownCharacters = 600;
const minRestCharacters = 14;

/** The end of a request of several clauses, from the first that brings up something which the writes left unused. */
export function restOfRequest({ request, mentions, ending }: Evidence): string | undefined {
  if (request.length > maxRequestCharacters) return undefined;
  const unused = [
    ...mentions.filter(({ kind }) => kind !== "folder").map(({ text }) => text),
    ...(ending ? [ending] : []),
  ];
  const unquoted = request.replace(quotations, (quotation) => "x".repeat(quotation.length));
  const starts = Array.from(unquoted.matchAll(clauseEnd), ({ index }) => index + 1);
  const start = starts.find((at, index) => unused.some((text) => isUsedIn(request.slice(at, starts[index + 1]), text)));
  const rest = request.slice(start ?? request.length).trim();
  // A word or two are an item of a list, and no request.
  return rest.length >= minRestCharacters ? rest : undefined;
}

/** A small model stops after one thing. Asked for the rest as for something new, it goes on. */
export function withRest(request: ModelRequest, rest: string, { calls, ending = "" }: Evidence): ModelRequest {
  const shown = calls
    .filter(
      ({ tool, result }) =>
        tool === "read_file" && result.length <= maxShownCharacters && wordsOf(result).includes(ending),
    )
    .map(({ arguments: { path }, result }): Shown => ({ tag: "file", path: String(path), text: result }));
  const exchange: Message[] = [
    { role: "assistant", text: doneWord, calls: [] },
    { role: "user", text: withShown(rest, shown.slice(0, 1)) },
  ];
  const hints = { ...request.hints, expected: undefined, doubtsCall: true };
  return { ...request, messages: [...request.messages, ...exchange], hints };
}
