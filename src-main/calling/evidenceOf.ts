import { fileNames } from "../agent/lookUpText.ts";
import { wasRepeat } from "../agent/repeats.ts";
import type { Arguments, CallItem, Item } from "../protocol/items.ts";
import { quotations, webAddresses, wordsOf } from "./words.ts";

/** Something that the request brings up and that a change is likely to use. */
type Mention = { kind: "newFile" | "folder" | "value"; text: string };

/** What the request and the turn's results give the model to go by. */
export type Evidence = {
  request: string;
  /** The turn's calls, look-ups included. */
  calls: CallItem[];
  /** The paths that were read or listed; a folder's ends in a slash. */
  paths: string[];
  /** Those paths with what was found there. */
  seen: string;
  /** Every word of the request and of what was seen. */
  words: Set<string>;
  /** The request's words that can point to a line: those that name no file. */
  pointers: Set<string>;
  /** Those that no call has used yet. */
  mentions: Mention[];
  /** The request's last word about what was seen, while no call has used it: a sign of a second thing to do. */
  ending?: string;
};

/** Numbers, and capitalised words inside a sentence. */
const facts = /\d+(?:[.:,]\d+)*|(?<=[\p{L},] )\p{Lu}\p{L}+/gu;
const maxRequestCharacters = 4000;
const maxResultCharacters = 8000;
const maxMentions = 12;

/** `items` are those of one turn. */
export function evidenceOf(items: Item[]): Evidence {
  const request = items.find((item) => item.kind === "user")?.text ?? "";
  const calls = items.filter((item) => item.kind === "call").filter((call) => !wasRepeat(call));
  const pathOf = ({ tool, arguments: { path = "" } }: CallItem): string =>
    `${path}${tool === "list_folder" ? "/" : ""}`;
  const succeeded = calls.filter(({ status }) => status === "ok");
  const paths = succeeded.map(pathOf).filter(Boolean);
  const seen = calls.map((call) => `${pathOf(call)}\n${call.result.slice(0, maxResultCharacters)}`).join("\n");
  const said = request.slice(0, maxRequestCharacters).replace(webAddresses, " ");
  const seenWords = new Set(wordsOf(seen));
  const pathWords = new Set(wordsOf(paths.join(" ")));

  const done = succeeded.filter(({ step }) => step !== null);
  const written = done.map(argumentText).join("\n");
  const used = new Set(wordsOf(written));
  const mention =
    (kind: Mention["kind"]) =>
    (text: string): Mention => ({ kind, text });
  const found = succeeded.map((call) => `${pathOf(call)}\n${call.result.slice(0, maxResultCharacters)}`.toLowerCase());
  const fileText = succeeded
    .flatMap(({ tool, result }) => (tool === "read_file" ? result.slice(0, maxResultCharacters) : []))
    .join("\n");
  const unnamed = said.replace(fileNames, " ");
  const mentions = [
    ...(said.match(fileNames) ?? [])
      .filter((name) => !found.some((text) => text.includes(name.toLowerCase())))
      .map(mention("newFile")),
    ...succeeded
      .filter((call) => call.step === null && pathOf(call).endsWith("/"))
      .map(pathOf)
      // A client's name can be both a folder and a word in an invoice.
      .filter((folder) => !isUsedIn(fileText, folder.split("/").at(-2) ?? ""))
      .map(mention("folder")),
    ...[...(unnamed.match(quotations) ?? []), ...(unnamed.replace(quotations, " ").match(facts) ?? [])]
      .map(mention("value"))
      .filter(({ text }) => !wordsOf(text).every((word) => seenWords.has(word))),
  ];
  const names = paths.map((path) => wordsOf(path.replace(/^.*\/(?=.)|\.\w+$/g, "")));
  const lookAlikes = names.flatMap((name) => {
    const others = names.filter((other) => other !== name && other.some((word) => name.includes(word)));
    return name.filter((word) => others.some((other) => !other.includes(word)));
  });
  const details = [...new Set(wordsOf(said))].filter((word) => seenWords.has(word) && !lookAlikes.includes(word));
  return {
    request,
    ending: used.has(details.at(-1) ?? "") ? undefined : details.at(-1),
    calls,
    paths,
    seen,
    words: new Set([...wordsOf(request.slice(0, maxResultCharacters)), ...seenWords]),
    pointers: new Set(wordsOf(unnamed)).difference(pathWords),
    mentions: mentions.slice(0, maxMentions).filter((one) => !isUsedIn(written, one.text)),
  };
}

export function argumentText({ arguments: input }: { arguments: Arguments }): string {
  return Object.values(input).join("\n");
}

/** Whether the words of `phrase` stand in `text`, together and in order. */
export function isUsedIn(text: string, phrase: string): boolean {
  const words = wordsOf(phrase);
  return words.length === 0 || ` ${wordsOf(text).join(" ")} `.includes(` ${words.join(" ")} `);
}
