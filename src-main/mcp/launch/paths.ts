import { lstatSync, readlinkSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Takes any text: what cannot be a path is nothing. */
export function kindOf(path: string): "file" | "folder" | undefined {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? "folder" : stats.isFile() ? "file" : undefined;
  } catch {
    return undefined;
  }
}

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** The symbolic links that are passed on the way to an existing path, each with the absolute path that it names. */
export function linksOn(path: string): { link: string; target: string }[] {
  const link = [path, ...ancestorsOf(path)].findLast((step) => lstatSync(step).isSymbolicLink());
  if (!link) return [];
  const target = resolve(dirname(link), readlinkSync(link));
  return [{ link, target }, ...linksOn(join(target, path.slice(link.length)))];
}
