import { fileNames } from "../agent/lookUpText.ts";
import type { FileEntry, Setting } from "../agent/turn.ts";
import type { CallItem, Item } from "../protocol/items.ts";
import { findFiles, isNear } from "./findFiles.ts";
import { nameOf, quotations, wordsOf } from "./words.ts";

/** A file stays in hand over a few turns of talk. */
const turnsRemembered = 6;
const maxInHand = 4;

const pronoun = /\b(it|its|them|that|those|this|these|there|one|the file)\b|它|这|那|里面/i;
const continuation = /^\W*(and|n|but|no|now|then|plus)\b|\b(too|also|as well|instead|same|actually)\b|也|再|还|呢/i;
const question = /\b(what|when|where|which|who|how)|[?？]/i;
/** In "bin it" the first word is a verb, and names no file. */
const verbOfPronoun = /(?<!\b(?:the|my|an?|in|on) )\b\p{L}+ (?=(?:it|them)\b)/giu;

/** Where the files are now that the conversation last changed or, failing that, answered from. */
export function filesInHand(history: readonly Item[]): string[] {
  const turns = [...Map.groupBy(history, ({ turn }) => turn).values()].slice(-turnsRemembered);
  return (
    turns
      .reverse()
      .values()
      .map(subjectsOf)
      .find((paths) => paths.length > 0) ?? []
  );
}

function subjectsOf(turn: Item[]): string[] {
  const calls = turn.filter((item) => item.kind === "call").filter(({ server, status }) => !server && status === "ok");
  const writes = calls.filter(({ effect }) => effect === "write");
  if (writes.length > 0) return [...new Set(writes.map(placeAfter))].slice(-maxInHand);
  const answer = new Set(wordsOf(turn.findLast((item) => item.kind === "step")?.text.slice(0, 2000) ?? ""));
  const [source] = calls
    .filter(({ tool }) => tool === "read_file" || tool === "query_table")
    .map(({ arguments: { path }, result }) => ({
      path: String(path),
      shared: answer.intersection(new Set(wordsOf(`${path} ${result.slice(0, 8000)}`))).size,
    }))
    .sort((a, b) => b.shared - a.shared);
  return source ? [source.path] : [];
}

function placeAfter({ arguments: { path, to, new_name: newName } }: CallItem): string {
  return typeof newName === "string" ? String(path).replace(/[^/]*$/, () => newName) : String(to ?? path);
}

/**
 * As `findFiles`, in a conversation. "Add eggs too" is about the list in hand, and not about a recipe with eggs in it,
 * so a request that builds on the last one and names no other file gets the files in hand.
 */
export async function findFilesAfter(
  inHand: string[],
  request: string,
  { listFiles, peekFile }: Pick<Setting, "listFiles" | "peekFile">,
): Promise<FileEntry[]> {
  const entries = await listFiles();
  // The folder may be searched twice, and is read once.
  const peeks = new Map<string, Promise<string>>();
  const peekOnce = (path: string): Promise<string> => {
    const peek = peeks.get(path) ?? peekFile(path);
    peeks.set(path, peek);
    return peek;
  };
  const folder = { listFiles: async () => entries, peekFile: peekOnce };
  const held = entries.filter(({ path, isFolder }) => !isFolder && inHand.includes(path));
  if (held.length === 0) return findFiles(request, folder);

  const described = request.replace(verbOfPronoun, "");
  const found = await findFiles(described, folder);
  const files = found.filter(({ isFolder }) => !isFolder);
  const unquoted = described.replace(quotations, " ");
  const namesFile = (text: string): boolean => {
    const said = wordsOf(text);
    return files.some(({ path }) =>
      wordsOf(nameOf(path).replace(/\.\w+$/, "")).some((word) =>
        said.some((other) => other === word || isNear(other, word)),
      ),
    );
  };
  const pronounAt = unquoted.search(pronoun);
  if (namesFile(unquoted)) {
    const pointsBack = pronounAt >= 0 && !namesFile(unquoted.slice(0, pronounAt));
    return pointsBack ? [...new Set([...found, ...held])] : found;
  }
  // A file that is named and not there must not be taken for the one in hand.
  const nameAt = unquoted.search(fileNames);
  if (pronounAt >= 0 && (nameAt < 0 || pronounAt < nameAt)) return findFiles(described, folder, held);
  const goesOn = continuation.test(unquoted);
  if (nameAt >= 0 || (!goesOn && files.length === 0)) return found;
  // The subject may have changed to a file that was found by its text.
  return goesOn && !question.test(unquoted) ? findFiles(described, folder, held) : [...new Set([...held, ...found])];
}
