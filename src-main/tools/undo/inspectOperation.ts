import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import { isRespelling, isWithin, statIfPresent } from "../grants/realPaths.ts";
import { digestOfEntry, type Operation } from "./operation.ts";

/** `kept` is where the journal holds what the operation replaced or deleted. */
export type SavedOperation = Operation & { kept: string };

export type Inspection = {
  /** False when the operation never ran or is already reverted. */
  applied: boolean;
  conflict?: string;
  /** What a forced undo has to set aside first. */
  inTheWay?: string[];
  /** Set when not even a forced undo may go on. */
  blocked?: boolean;
};

/** Where the thing lies today that will be at `path` once the `later` operations, oldest first, are reverted. */
function locate(path: string, later: SavedOperation[]): string | undefined {
  let at = path;
  for (const { change, kept, newFolders } of later) {
    if (newFolders[0] && isWithin(newFolders[0], at)) return undefined;
    if (change.type === "move" && isWithin(change.from, at)) at = change.path + at.slice(change.from.length);
    else if (isWithin(change.path, at)) {
      return change.type === "delete" || change.type === "replace" ? kept + at.slice(change.path.length) : undefined;
    }
  }
  return at;
}

/** Says whether an operation can be reverted after the `later` ones, and changes nothing. */
export async function inspectOperation(operation: SavedOperation, later: SavedOperation[]): Promise<Inspection> {
  const { change, kept, shown } = operation;
  const stat = async (path: string): Promise<Stats | undefined> => {
    const at = locate(path, later);
    return at === undefined ? undefined : statIfPresent(at);
  };
  const conflict = (text: string, inTheWay: string[]): Inspection => ({ applied: true, conflict: text, inTheWay });

  for (const path of change.type === "move" ? [change.path, change.from] : [change.path]) {
    for (let folder = dirname(path); folder !== "/"; folder = dirname(folder)) {
      if ((await stat(folder))?.isDirectory() !== false) continue;
      return { applied: true, blocked: true, conflict: `${folder} is no longer a folder.` };
    }
  }

  const present = await stat(change.path);
  switch (change.type) {
    case "create": {
      const changed: string[] = [];
      for (const [below, digest] of present ? change.entries : []) {
        const path = join(change.path, below);
        if (changed.some((folder) => isWithin(folder, path))) continue;
        const now = await digestOfEntry(locate(path, later));
        if (now && now !== digest) changed.push(path);
      }
      return changed.length > 0 ? conflict(`${shown} has changed since.`, changed) : { applied: !!present };
    }
    case "replace": {
      const now = await digestOfEntry(locate(change.path, later));
      if (now === change.digest) return { applied: true };
      if (now === (await digestOfEntry(kept))) return { applied: false };
      return now ? conflict(`${shown} has changed since.`, [change.path]) : conflict(`${shown} is gone.`, []);
    }
    case "delete": {
      const saved = await statIfPresent(kept);
      if (!saved || isSameFile(saved, present)) return { applied: false };
      return present ? conflict(`There is a new ${shown}.`, [change.path]) : { applied: true };
    }
    case "move": {
      const original = await stat(change.from);
      if (!present) return original ? { applied: false } : { applied: false, conflict: `${shown} is gone.` };
      if (!original || isSameFile(original, present) || (await isRespelling(change.path, change.from))) {
        return { applied: true };
      }
      return conflict(`Something new is at ${change.from}, where ${shown} was.`, [change.from]);
    }
  }
}

/** A move that was cut off leaves one file under both names. */
export function isSameFile(one: Stats | undefined, other: Stats | undefined): boolean {
  return !!one && !!other && one.nlink > 1 && one.isFile() && one.dev === other.dev && one.ino === other.ino;
}
