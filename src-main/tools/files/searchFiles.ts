import { lstat } from "node:fs/promises";
import { basename } from "node:path";
import { messageOf } from "../../protocol/errors.ts";
import { isDocument, readDocument } from "../documents/readDocument.ts";
import { type Access, assertOrdinary, type ExistingPlace, walkLimit } from "../grants/createAccess.ts";
import { mayHoldCredentials } from "../grants/guardedNames.ts";
import { fold } from "../grants/realPaths.ts";
import { type Found, walkFolders } from "../grants/walkFolders.ts";
import { collectPassages } from "./collectPassages.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { limits } from "./limits.ts";
import { planRead } from "./plans.ts";
import { counted, readText } from "./text.ts";
import { wordPatterns } from "./wordPatterns.ts";

const namesShown = 30;
const filesAtOnce = 8;
const shortFileCharacters = 400;
const neverText = /\.(png|jpe?g|gif|webp|heic|tiff?|ico|mp[34]|m4a|mov|mkv|wav|flac|zip|gz|xz|7z|dmg|iso|gguf)$/i;

export const searchFiles = defineFileTool<{ text: string; path?: string }>({
  name: "search_files",
  description: "Find text in files and file names.",
  parameters: {
    text: "Words to find",
    path: { type: "string", description: "Only this file or folder", optional: true },
  },
  async plan({ text, path }, { access }) {
    const query = text.trim();
    if (!query || query.length > 500) throw new Error("Give a few words to search for.");
    const place = await access.existing(path ?? ".", { kind: "any" });
    const scope = place.shown === "." ? undefined : place;
    const title = `Search ${scope?.shown ?? "the granted folders"} for "${query}"`;
    const plan = planRead(place, title, { text }, async ({ signal }) => ({
      text: await search(access, query, scope, signal),
    }));
    return scope ? plan : { ...plan, arguments: { text } };
  },
});

async function search(
  access: Access,
  query: string,
  scope: ExistingPlace | undefined,
  signal: AbortSignal,
): Promise<string> {
  const { roots, isPrivate, show } = await access.rules();
  const isOneFile = scope?.stats.isFile();
  const entries: Found[] =
    scope && isOneFile
      ? [{ real: scope.real, name: basename(scope.real), isFolder: false }]
      : await walkFolders(scope ? [scope.real] : roots, walkLimit, isPrivate);
  const passages = collectPassages(query);
  const unread: string[] = [];
  const deadline = Date.now() + limits.searchSeconds * 1_000;
  const names: string[] = [];
  /** Told only that nothing matches "friday", a model never sees the "Fri". */
  const shortText: string[] = [];
  // "*.pdf" asks for names that hold ".pdf".
  const namePart = fold(query.replace(/^\*|\*$/g, ""));
  const words = wordPatterns(query);
  let bytes = 0;
  let isCutShort = entries.length === walkLimit;

  async function pagesOf({ real }: Found): Promise<string[]> {
    try {
      const stats = await lstat(real);
      assertOrdinary(show(real), stats);
      bytes += Math.min(stats.size, limits.readBytes);
      return isDocument(real)
        ? (await readDocument(real, signal)).pages
        : [await readText({ real, shown: show(real) })];
    } catch (error) {
      if (isOneFile) throw error;
      unread.push(messageOf(error));
      return [];
    }
  }

  for (let start = 0; start < entries.length; start += filesAtOnce) {
    signal.throwIfAborted();
    const batch = entries
      .slice(start, start + filesAtOnce)
      .filter(({ real }) => isOneFile || !mayHoldCredentials(real));
    for (const { real, name, isFolder } of isOneFile ? [] : batch) {
      const fits = fold(name).includes(namePart) || (words.length > 1 && words.every((word) => word.test(name)));
      if (fits) names.push(show(real) + (isFolder ? "/" : ""));
    }
    const files = batch.filter(({ name, isFolder }) => !isFolder && !neverText.test(name));
    if (bytes > limits.searchBytes || Date.now() > deadline) isCutShort = true;
    else {
      const contents = await Promise.all(files.map(async (file) => ({ real: file.real, pages: await pagesOf(file) })));
      for (const { real, pages } of contents) {
        const shown = show(real);
        if (isOneFile && pages.length === 1 && pages[0] && pages[0].length <= shortFileCharacters)
          shortText.push(`All of ${shown}:\n${pages[0]}`);
        for (const [index, page] of pages.entries()) {
          const inDocument = pages.length > 1 ? `${shown}, page ${index + 1}` : shown;
          await passages.add(shown, page, (line) => (isDocument(real) ? inDocument : `${shown}, line ${line}`));
        }
      }
    }
  }

  const parts = passages.best();
  const moreNames = names.length > namesShown ? `\n[and ${names.length - namesShown} more]` : "";
  if (names.length > 0) parts.unshift(`Names that match:\n${names.slice(0, namesShown).join("\n")}${moreNames}`);
  if (parts.length === 0) parts.push(`Nothing matches "${query}".`, ...shortText);
  if (unread.length > 0) parts.push(`[${counted(unread.length, "file")} could not be searched. ${unread.sort()[0]}]`);
  if (isCutShort) parts.push("[Not everything was searched. Give a path to search a smaller folder.]");
  return parts.join("\n\n");
}
