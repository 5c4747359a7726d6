import type { Stats } from "node:fs";
import { lstat, readdir, readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** A name without the differences that a person cannot see or does not mean. */
export function fold(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** Describes a link itself, not its target. */
export async function statIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await lstat(path);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** Where a path leads, also when its end is missing or is a dangling link. */
export async function realPathOf(path: string, linksLeft = 40): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (hasCode(error, "ELOOP") || linksLeft === 0) throw new Error(`${basename(path)} is a link that leads nowhere.`);
    if (!hasCode(error, "ENOENT", "ENOTDIR", "EACCES")) throw error;
  }
  const entry = join(await realPathOf(dirname(path), linksLeft), basename(path));
  const target = await readlink(entry).catch(() => undefined);
  return target === undefined ? entry : realPathOf(resolve(dirname(entry), target), linksLeft - 1);
}

/** Whether `respelled` exists only because the file system ignores its difference from `path`, as macOS does. */
export async function isRespelling(path: string, respelled: string): Promise<boolean> {
  if (path === respelled || fold(path) !== fold(respelled) || dirname(path) !== dirname(respelled)) return false;
  return !!(await statIfPresent(respelled)) && !(await readdir(dirname(path))).includes(basename(respelled));
}
