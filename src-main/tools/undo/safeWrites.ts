import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { hasCode, isRespelling } from "../grants/realPaths.ts";

/** Lends a hidden name beside `path`, so that a rename from it is atomic, and removes whatever is left there. */
async function withDraft(path: string, work: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(dirname(path), `.deskhand-${randomUUID()}`);
  try {
    await work(draft);
  } finally {
    await fs.rm(draft, { recursive: true, force: true });
  }
}

/** A plain rename would replace whatever has appeared at `to`; each way here fails with EEXIST instead. */
async function renameToFreeName(from: string, to: string): Promise<void> {
  const stats = await fs.lstat(from);
  const isFolder = stats.isDirectory();
  let isLinked = !isFolder;
  if (stats.isSymbolicLink()) await fs.symlink(await fs.readlink(from), to);
  else if (isFolder) await fs.mkdir(to);
  else {
    await fs.link(from, to).catch(async (error: unknown) => {
      // Memory sticks and some network drives have no hard links.
      if (!hasCode(error, "EPERM", "ENOTSUP", "ENOSYS", "EMLINK")) throw error;
      await fs.writeFile(to, "", { flag: "wx" });
      isLinked = false;
    });
  }
  try {
    await (isLinked ? fs.unlink(from) : fs.rename(from, to));
  } catch (error) {
    await (isFolder ? fs.rmdir(to) : fs.unlink(to));
    throw error;
  }
}

export function createFile(path: string, content: string): Promise<void> {
  return withDraft(path, async (draft) => {
    await fs.writeFile(draft, content, { flag: "wx", flush: true });
    await renameToFreeName(draft, path);
  });
}

/** The new file gets the mode of `like`, and its owner where that is permitted. `ready` has the last word before it goes in. */
export function overwriteFile(
  path: string,
  content: string | Buffer,
  like: Stats,
  ready?: () => Promise<unknown>,
): Promise<void> {
  return withDraft(path, async (draft) => {
    await fs.writeFile(draft, content, { flag: "wx", flush: true, mode: 0o600 });
    await fs.chown(draft, like.uid, like.gid).catch(() => {});
    await fs.chmod(draft, like.mode);
    await ready?.();
    await fs.rename(draft, path);
  });
}

/** With its mode and times, and flushed to disk. It is quicker than `copyEntry`, but a crash can leave half a copy. */
export async function copyOrdinaryFile(from: string, to: string): Promise<void> {
  const [{ atime, mtime }] = await Promise.all([fs.stat(from), fs.copyFile(from, to, fs.constants.COPYFILE_FICLONE)]);
  const copy = await fs.open(to);
  await Promise.all([copy.utimes(atime, mtime), copy.sync()]).finally(() => copy.close());
}

/** Copies a file, link or folder with its modes and times. It appears whole, and replaces nothing. */
export function copyEntry(from: string, to: string): Promise<void> {
  return withDraft(to, async (draft) => {
    await fs.cp(from, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await renameToFreeName(draft, to);
  });
}

/** Replaces nothing. Across file systems the original goes only once its copy is whole. */
export async function moveEntry(from: string, to: string): Promise<void> {
  if (await isRespelling(from, to)) return fs.rename(from, to);
  try {
    await renameToFreeName(from, to);
  } catch (error) {
    if (!hasCode(error, "EXDEV")) throw error;
    await copyEntry(from, to);
    await withDraft(from, (draft) =>
      fs.rename(from, draft).catch(async (refusal: unknown) => {
        await fs.rm(to, { recursive: true });
        throw refusal;
      }),
    );
  }
}
