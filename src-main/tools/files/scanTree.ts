import type { Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import type { ExistingPlace } from "../grants/createAccess.ts";
import { digestOfText } from "../undo/operation.ts";
import { limits } from "./limits.ts";
import { stampOf } from "./plans.ts";
import { counted } from "./text.ts";

export type Tree = {
  /** Parents first; `below` is "" for the root. */
  entries: { below: string; stats: Stats }[];
  bytes: number;
  stamp: string;
  /** "a.txt", or "the folder docs (3 files)". */
  name: string;
};

/** Everything that goes along with a file or folder, hidden or not. `check` throws for a path that may not. */
export async function scanTree(root: ExistingPlace, check: (below: string, stats: Stats) => void): Promise<Tree> {
  const entries = [{ below: "", stats: root.stats }];
  let bytes = 0;
  let files = 0;
  for (const { below, stats } of entries) {
    check(below, stats);
    if (!stats.isDirectory()) {
      bytes += stats.size;
      files++;
      continue;
    }
    const names = await readdir(join(root.real, below));
    if (entries.length + names.length > limits.treeEntries) {
      throw new Error(`${root.shown} holds too much to handle at once: the limit is ${limits.treeEntries} entries.`);
    }
    for (const name of names)
      entries.push({ below: join(below, name), stats: await lstat(join(root.real, below, name)) });
  }
  const stamp = digestOfText(entries.map(({ below, stats }) => `${below} ${stampOf(stats)}`).join("\0"));
  const name = root.stats.isDirectory() ? `the folder ${root.shown} (${counted(files, "file")})` : root.shown;
  return { entries, bytes, stamp, name };
}
