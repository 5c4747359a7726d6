import type { Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MissingPathError } from "../../agent/tool.ts";
import type { FileEntry } from "../../agent/turn.ts";
import type { Grant } from "../../protocol/permissions.ts";
import { mayHoldCredentials, neverWritablePart } from "./guardedNames.ts";
import { type Kind, matchPath } from "./matchPath.ts";
import { type PathRules, pathRules } from "./pathRules.ts";
import { fold, realPathOf, statIfPresent } from "./realPaths.ts";
import { type Found, walkFolders } from "./walkFolders.ts";

export const walkLimit = 200_000;
export const listedFilesLimit = 5_000;

export type Place = {
  real: string;
  /** As the tools take and print it. */
  shown: string;
  stats: Stats | undefined;
  /** Says so when this is not the path as it was spelled. */
  correction?: string;
  /** Why reading it asks. */
  sensitive?: string;
};
export type ExistingPlace = Place & { stats: Stats };

/** `itself`: a link at the path's end is meant, and not its target. */
export type Use = { kind: Kind; writes?: boolean; itself?: boolean };

export type Access = {
  rules(): Promise<PathRules>;
  listFiles(): Promise<FileEntry[]>;
  /** An existing regular file, its spelling corrected. */
  readable(path: string): Promise<ExistingPlace>;
  existing(path: string, use: Use): Promise<ExistingPlace>;
  /** A writable place, which may be taken. Only the letter case of its folders is corrected. */
  destination(path: string, kind: "file" | "folder"): Promise<Place>;
  /** The one granted folder that fits a path, if there is just one. */
  onlyFolder(path: string): Promise<string | undefined>;
};

export function createAccess({ grants, dataFolder }: { grants: Grant[]; dataFolder: string }): Access {
  let loading: Promise<PathRules> | undefined;
  const rules = (): Promise<PathRules> => (loading ??= pathRules(grants, dataFolder));

  async function match(path: string, kind: Kind): ReturnType<typeof matchPath> {
    const { roots, isPrivate, absolute } = await rules();
    const granted = [...new Set(roots)].map((real): Found => ({ real, name: basename(real), isFolder: true }));
    const entries = [...granted, ...(await walkFolders(roots, walkLimit, isPrivate))];
    const { fits, near } = await matchPath(path, kind, entries);
    const literal = fold(absolute(path));
    const butForCase = fits.filter(({ real }) => fold(real) === literal);
    return { fits: butForCase.length > 0 ? butForCase : fits, near };
  }

  async function correct(path: string, kind: Kind): Promise<string> {
    const { show } = await rules();
    const { fits, near } = await match(path, kind);
    const names = (entries: Found[]): string => entries.map(({ real }) => show(real)).join(", ");
    if (fits.length > 1) throw new Error(`${path} could be ${names(fits.slice(0, 8))}. Ask the user which one.`);
    if (fits[0]) return fits[0].real;
    const similar = near.length > 0 ? ` Similar names: ${names(near)}.` : "";
    if (/[*?]/.test(path)) throw new Error(`${path} does not exist: name each file in its own call.${similar}`);
    throw new MissingPathError(`${path} does not exist.${similar} Tell the user that it is missing.`);
  }

  /** Applies the rules to where `named` leads. */
  async function placeOf(named: string, spelled: string, { writes, itself }: Omit<Use, "kind">): Promise<Place> {
    const { assertReadable, assertWritable, show } = await rules();
    const real = await (itself ? entryOf(named) : realPathOf(named));
    await assertReadable(real, spelled);
    if (writes) assertWritable(neverWritablePart(named) ? named : real);
    const sensitive = [named, real].some(mayHoldCredentials) ? "This file may hold credentials." : undefined;
    return { real, shown: show(real), stats: await statIfPresent(real), sensitive };
  }

  async function isOffLimits(named: string): Promise<boolean> {
    const { isGranted, isPrivate } = await rules();
    const entry = await entryOf(named);
    return isPrivate(entry) || (isGranted(named) && !isGranted(entry));
  }

  async function existing(path: string, use: Use): Promise<ExistingPlace> {
    const named = (await rules()).absolute(path);
    const isThere = await statIfPresent(named).catch(() => true);
    const meant = isThere || (await isOffLimits(named)) ? named : await correct(path, use.kind);
    const place = await placeOf(meant, path, use);
    const { stats, shown } = place;
    if (!stats) throw new Error(`${path} is a link to something that does not exist.`);
    if (use.kind === "file" && stats.isDirectory()) throw new Error(`${shown} is a folder. Name a file in it.`);
    if (use.kind === "folder" && !stats.isDirectory()) throw new Error(`${shown} is a file. Use read_file.`);
    if (!use.itself) assertOrdinary(shown, stats);
    return { ...place, stats, correction: meant === named ? undefined : `${path} was taken to mean ${shown}.` };
  }

  return {
    rules,
    existing,
    readable: (path) => existing(path, { kind: "file" }),
    async destination(path, kind) {
      if (/^[a-z]:[\\/]|\\|\p{Cc}/iu.test(path)) throw new Error("Write the path on one line, like notes/plan.md.");
      const named = (await rules()).absolute(path);
      const meant =
        kind === "folder" ? await inExistingCase(named) : join(await inExistingCase(dirname(named)), basename(named));
      const place = await placeOf(meant, path, { writes: true });
      if (!place.stats && (await statIfPresent(meant))) throw new Error(`${path} is a broken link. Use another name.`);
      return { ...place, correction: meant === named ? undefined : `${path} was taken to mean ${place.shown}.` };
    },
    async onlyFolder(path) {
      const { fits } = await match(path, "folder");
      return fits.length === 1 ? fits[0]?.real : undefined;
    },
    async listFiles() {
      const { roots, isPrivate, show } = await rules();
      const others = [...new Set(roots)].slice(1).filter((real) => !isPrivate(real));
      const entries = others.map((real): FileEntry => ({ path: show(real), isFolder: true, bytes: 0 }));
      const found = await walkFolders(roots, listedFilesLimit, isPrivate);
      for (let start = 0; start < found.length; start += 500) {
        const batch = found.slice(start, start + 500).map(async ({ real, isFolder }): Promise<FileEntry> => {
          const stats = isFolder ? undefined : await lstat(real).catch(() => undefined);
          return { path: show(real), isFolder, bytes: stats?.size ?? 0 };
        });
        entries.push(...(await Promise.all(batch)));
      }
      return entries;
    },
  };
}

/** Refuses what could hang a read, or bring in content from outside the grants. */
export function assertOrdinary(shown: string, stats: Stats): void {
  if (stats.isDirectory()) return;
  if (!stats.isFile()) throw new Error(`${shown} is not an ordinary file, so it cannot be opened.`);
  if (stats.nlink > 1) throw new Error(`${shown} is a hard link, possibly to a file outside the granted folders.`);
}

/** Follows every link but one at the very end. */
async function entryOf(path: string): Promise<string> {
  const isLink = (await statIfPresent(path).catch(() => undefined))?.isSymbolicLink();
  return isLink ? join(await realPathOf(dirname(path)), basename(path)) : realPathOf(path);
}

async function inExistingCase(folder: string): Promise<string> {
  if (await statIfPresent(folder).catch(() => true)) return folder;
  const parent = await inExistingCase(dirname(folder));
  const wanted = fold(basename(folder));
  const siblings = await readdir(parent, { withFileTypes: true }).catch(() => []);
  const [only, second] = siblings.filter((entry) => entry.isDirectory() && fold(entry.name) === wanted);
  return join(parent, only && !second ? only.name : basename(folder));
}
