import { distance } from "fastest-levenshtein";
import { fileNames } from "../agent/lookUpText.ts";
import type { FileEntry, Setting } from "../agent/turn.ts";
import { nameOf, quotations, webAddresses, wordsOf } from "./words.ts";

type Candidate = { entry: FileEntry; name: string[]; isNamed: boolean; strength: Map<string, number> };

const maxFiles = 4;
const maxFolders = 2;
const briefFolderBytes = 400;
const maxPeeked = 300;
const maxRequestWords = 60;
/** How much a word of the request counts, by where a file has it. */
const weight = { name: 1, extension: 0.6, folder: 0.5, content: 0.5, misspelt: 0.85 };
/** Said of any file, so they only tell apart files that fit otherwise. */
const vague = new Set(wordsOf("note list document doc text new old copy name line last number"));
const generic = new Set(["file", "folder", "called", "named", "文件", "文件夹"]);

/**
 * The files and folders that a request names or describes, best first. Rare words count most. Each find explains some
 * of the request's words, and the next must explain others, so that a request for two things finds both. The `given`
 * files count as named.
 */
export async function findFiles(
  request: string,
  { listFiles, peekFile }: Pick<Setting, "listFiles" | "peekFile">,
  given: FileEntry[] = [],
): Promise<FileEntry[]> {
  const entries = await listFiles();
  const text = request.replace(webAddresses, " ").normalize("NFC").toLowerCase();
  const named = new Set(entries.filter((entry) => given.includes(entry) || isNamedIn(text, entry)));
  // The name of a file that is not there describes no other file.
  const unnamed = [...named].reduce((rest, { path }) => rest.replaceAll(nameOf(path).toLowerCase(), " "), text);
  const namesOtherFile = unnamed.search(fileNames) >= 0;
  // Nor does the text that is dictated for it.
  const described = namesOtherFile ? unnamed.replace(fileNames, " ").replace(quotations, " ") : unnamed;
  const spoken = wordsOf(described.replace(/\d+ files\b/g, " ")).slice(0, 2 * maxRequestWords);
  const words = [...new Set(spoken)].filter((word) => !generic.has(word)).slice(0, maxRequestWords);
  const peeked = words.length > 0 ? entries.filter(({ isFolder }) => !isFolder).slice(0, maxPeeked) : [];
  const contents = new Map(
    await Promise.all(peeked.map(async (entry) => [entry, await peekFile(entry.path)] as const)),
  );
  const candidates = entries.map((entry) => weigh(entry, words, contents.get(entry) ?? "", named.has(entry)));
  const files = candidates.filter(({ entry, strength, isNamed }) => !entry.isFolder && (isNamed || strength.size > 0));
  const rarity = new Map(
    words.map((word) => [
      word,
      (vague.has(word) ? 0.45 : 1) /
        (1 + 0.35 * Math.log(Math.max(1, files.filter(({ strength }) => strength.has(word)).length))),
    ]),
  );

  const left = new Set(words);
  const coverage = ({ name, strength }: Candidate): number =>
    Math.min(1, [...strength.values()].filter((value) => value > weight.extension).length / Math.max(1, name.length));
  const score = (candidate: Candidate): number =>
    [...candidate.strength].reduce((sum, [word, value]) => {
      const byName = value > weight.extension ? 0.6 + 0.6 * coverage(candidate) : 1;
      return sum + (left.has(word) ? value * byName * (rarity.get(word) ?? 0) : 0);
    }, 0);
  const found: Candidate[] = [];
  const take = (chosen: Candidate[]): void => {
    found.push(...chosen);
    const explained = chosen.flatMap(({ strength }) => [...strength.keys()]);
    // A name's word that is said twice may be said of two files.
    const isSaidAgain = (word: string): boolean =>
      spoken.filter((other) => other === word).length > found.filter(({ name }) => name.includes(word)).length &&
      chosen.some(({ name }) => name.includes(word));
    for (const word of explained) if (!isSaidAgain(word)) left.delete(word);
  };

  const folders = candidates
    .filter((one) => one.entry.isFolder && coverage(one) === 1)
    .sort((a, b) => score(b) - score(a))
    .slice(0, maxFolders);
  const byName = Map.groupBy(
    files.filter(({ isNamed }) => isNamed),
    ({ entry }) => nameOf(entry.path).toLowerCase(),
  );
  take([...byName.values()].flatMap((namesakes) => leading(namesakes, score)));
  // A word that names a folder points to a file only together with others, or as that file's whole name.
  const weak = new Set([...vague, ...folders.flatMap(({ name }) => name)]);
  const isEvidence = (candidate: Candidate, needed: number): boolean => {
    const matches = [...candidate.strength].filter(([word]) => left.has(word));
    const isFresh = ([word]: [string, number]): boolean => !found.some(({ strength }) => strength.has(word));
    if (coverage(candidate) < 1 && !matches.some(isFresh)) return false;
    const telling = matches.filter(([word]) => !weak.has(word));
    // Beside the name of another file, a folder is where that one goes.
    const counted = namesOtherFile && folders.length > 0 ? telling : matches;
    const naming = coverage(candidate) === 1 ? counted : telling.filter(([word]) => !/^\d\d?$/.test(word));
    return naming.some(([, value]) => value > weight.content) || (telling.length > 0 && counted.length >= needed);
  };
  while (found.length < maxFiles) {
    const needed =
      found.some((one) => one.isNamed || Math.max(...one.strength.values()) > weight.content) ||
      (found.length === 0 && (words.length > 6 || namesOtherFile || folders.length > 0))
        ? 2
        : 1;
    const best = leading(
      files.filter((one) => !found.includes(one) && isEvidence(one, needed)),
      score,
    );
    // Very many equally good files are a kind of file, which a listing shows better.
    if (!best[0] || best.length > maxFiles + 2 || score(best[0]) < (needed === 1 ? 0.35 : 0.55)) break;
    // "budget 2025" fits "the budget, not the 2025 one", so "budget" is shown beside it.
    const isPlainer = (one: Candidate): boolean =>
      !best.includes(one) &&
      !found.includes(one) &&
      coverage(one) === 1 &&
      best.some(
        ({ name }) =>
          name.length > one.name.length &&
          one.name.every((word) => name.includes(word)) &&
          (name.every((word) => vague.has(word) || one.name.includes(word)) || !isSaidInOnePiece(name, spoken)),
      );
    take([...best, ...files.filter(isPlainer)]);
  }
  const extensions: string[] = text.match(/(?<![\p{L}\p{N}])\.[a-z0-9]+/gu) ?? [];
  const ofKind = files.filter(({ entry }) => extensions.some((end) => entry.path.toLowerCase().endsWith(end)));
  if (found.length === 0 && ofKind.length <= maxFiles + 2) take(ofKind);
  // The request is about a new or a missing file, which other files in its folder would be mistaken for.
  if (namesOtherFile && found.length === 0) return folders.map(({ entry }) => entry);
  const unexplained = folders.filter(
    ({ entry }) => ![...found, ...folders].some((one) => one.entry.path.startsWith(`${entry.path}/`)),
  );
  const [folder, another] = unexplained;
  const inside =
    folder && !another && found.length === 0
      ? entries.filter(({ path }) => path.startsWith(`${folder.entry.path}/`))
      : [];
  if (inside.length === 1) return inside;
  // A request that names only a folder is often about something in it, and a few short files cost little.
  const isBrief = inside.length <= maxFiles && inside.reduce((sum, { bytes }) => sum + bytes, 0) <= briefFolderBytes;
  if (folder && inside.length > 0 && isBrief) return [folder.entry, ...inside.filter(({ isFolder }) => !isFolder)];
  // A small model acts on what it is shown first.
  return [...found.slice(0, maxFiles + 2), ...unexplained].map(({ entry }) => entry);
}

/** The best and those nearly as good. */
function leading(candidates: Candidate[], score: (candidate: Candidate) => number): Candidate[] {
  const scored = candidates
    .map((candidate) => ({ candidate, value: score(candidate) }))
    .sort((a, b) => b.value - a.value);
  return scored.filter(({ value }) => value >= 0.85 * (scored[0]?.value ?? 0)).map(({ candidate }) => candidate);
}

/** Whether those of a name's words that the request has stand next to each other in it, in any order. */
function isSaidInOnePiece(name: string[], spoken: string[]): boolean {
  const said = name.filter((word) => spoken.includes(word));
  return spoken.some((_, at) => said.every((word) => spoken.slice(at, at + said.length).includes(word)));
}

function isNamedIn(request: string, { path, isFolder }: FileEntry): boolean {
  const name = nameOf(path).normalize("NFC").toLowerCase();
  const at = isFolder || !name.includes(".") ? -1 : request.indexOf(name);
  return at >= 0 && !/[a-z0-9_-]/.test((request[at - 1] ?? "") + (request[at + name.length] ?? ""));
}

function weigh(entry: FileEntry, words: string[], content: string, isNamed: boolean): Candidate {
  const fullName = nameOf(entry.path);
  const dot = entry.isFolder ? -1 : fullName.lastIndexOf(".");
  const name = wordsOf(dot > 0 ? fullName.slice(0, dot) : fullName);
  const fields: [string[], number][] = [
    [name, weight.name],
    [dot > 0 ? wordsOf(fullName.slice(dot)) : [], weight.extension],
    [wordsOf(entry.path.slice(0, -fullName.length)), weight.folder],
    [[...new Set(wordsOf(content))], weight.content],
  ];
  const strength = new Map<string, number>();
  for (const word of words) {
    const best = Math.max(
      ...fields.map(
        ([field, value]) =>
          value *
          (field.includes(word)
            ? 1
            : (value > weight.content || word.length > 5 || isHan(word)) && field.some((other) => isNear(word, other))
              ? weight.misspelt
              : 0),
      ),
    );
    if (best > 0) strength.set(word, best);
  }
  return { entry, name, isNamed, strength };
}

function isHan(word: string): boolean {
  return /\p{sc=Han}/u.test(word);
}

/** A typing slip, or one word that begins the other. */
export function isNear(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  if (a[0] !== b[0] || shorter < (isHan(a) ? 2 : 4) || /\d/.test(a)) return false;
  if (a.startsWith(b) || b.startsWith(a)) return Math.abs(a.length - b.length) <= 3;
  return shorter >= 6 && Math.abs(a.length - b.length) <= 1 && distance(a, b) <= (shorter >= 7 ? 2 : 1);
}
