import { lstat, mkdir, readFile, rm, rmdir, unlink, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hasCode, isRespelling, statIfPresent } from "../grants/realPaths.ts";
import { isSameFile, type SavedOperation } from "./inspectOperation.ts";
import { folderDigest } from "./operation.ts";
import { moveEntry, overwriteFile } from "./safeWrites.ts";

/** Takes an operation that is applied and has nothing in its way. */
export async function revertOperation({ change, kept }: SavedOperation): Promise<void> {
  const { path } = change;
  if (change.type === "create") {
    for (const [below, digest] of change.entries.toReversed()) {
      await (digest === folderDigest
        ? removeEmptyFolders([join(path, below)])
        : rm(join(path, below), { force: true }));
    }
    return;
  }
  const [from, to] = change.type === "move" ? [path, change.from] : [kept, path];
  const stats = await lstat(from);
  await mkdir(dirname(to), { recursive: true });
  if (change.type === "replace") {
    await overwriteFile(path, await readFile(kept), stats);
    await utimes(path, stats.atime, stats.mtime);
  } else if (isSameFile(stats, await statIfPresent(to)) && !(await isRespelling(from, to))) await unlink(from);
  else await moveEntry(from, to);
}

/** Innermost last. A folder that holds something stays. */
export async function removeEmptyFolders(folders: string[]): Promise<void> {
  for (const folder of folders.toReversed()) {
    await rmdir(folder).catch((error: unknown) => {
      if (!hasCode(error, "ENOENT", "ENOTEMPTY", "EEXIST", "ENOTDIR")) throw error;
    });
  }
}
