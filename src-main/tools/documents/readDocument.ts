import { basename, extname } from "node:path";
import { fileState } from "../jobs/fileState.ts";
import { openJobWorker } from "../jobs/openJobWorker.ts";
import type { DocumentJob } from "./document.worker.ts";

/** Only a PDF has more than one page. */
export type DocumentText = { pages: string[] };

const formats = new Map<string, { format: "pdf" | "docx" | "html"; megabytes: number }>([
  [".pdf", { format: "pdf", megabytes: 200 }],
  [".docx", { format: "docx", megabytes: 100 }],
  [".html", { format: "html", megabytes: 20 }],
  [".htm", { format: "html", megabytes: 20 }],
]);
const maxCachedCharacters = 50_000_000;

const parse = openJobWorker<DocumentJob, string[]>("document", import.meta.url);
/** By path, least recently used first. */
const cache = new Map<string, { state: string; pages: string[]; characters: number }>();
let cachedCharacters = 0;

export function isDocument(path: string): boolean {
  return formats.has(extname(path).toLowerCase());
}

/** The text of a PDF, DOCX or HTML file. It is parsed in a child process, once for each state of the file. */
export async function readDocument(realPath: string, signal?: AbortSignal): Promise<DocumentText> {
  const name = basename(realPath);
  const kind = formats.get(extname(realPath).toLowerCase());
  if (!kind) throw new Error(`${name} is not a PDF, DOCX or HTML file.`);
  const state = await fileState(realPath, kind.megabytes);
  const known = cache.get(realPath);
  const pages =
    known?.state === state
      ? known.pages
      : await parse({ format: kind.format, path: realPath }, { what: `Reading ${name}`, seconds: 120, signal });

  forget(realPath);
  const characters = pages.reduce((sum, page) => sum + page.length, 0);
  cache.set(realPath, { state, pages, characters });
  cachedCharacters += characters;
  for (const oldest of cache.keys()) {
    if (cachedCharacters <= maxCachedCharacters || oldest === realPath) break;
    forget(oldest);
  }
  return { pages };
}

function forget(path: string): void {
  cachedCharacters -= cache.get(path)?.characters ?? 0;
  cache.delete(path);
}
