import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readlink } from "node:fs/promises";
import { z } from "zod";
import { statIfPresent } from "../grants/realPaths.ts";

const changeSchema = z.discriminatedUnion("type", [
  /** `entries` pairs each path below `path` ("" for itself) with its digest, parents first. */
  z.object({ type: z.literal("create"), path: z.string(), entries: z.array(z.tuple([z.string(), z.string()])) }),
  z.object({ type: z.literal("replace"), path: z.string(), digest: z.string() }),
  z.object({ type: z.literal("delete"), path: z.string() }),
  z.object({ type: z.literal("move"), path: z.string(), from: z.string() }),
]);
export type Change = z.infer<typeof changeSchema>;

/** What one call is about to do. Whether it then happened is read from the disk, so a crash cannot make it wrong. */
export const operationSchema = z.object({
  sentence: z.string(),
  /** The changed path as the user knows it. */
  shown: z.string(),
  change: changeSchema,
  /** The folders made on the way, outermost first. */
  newFolders: z.array(z.string()),
});
export type Operation = z.infer<typeof operationSchema>;

export const folderDigest = "folder";

export function digestOfText(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export async function digestOfEntry(path: string | undefined): Promise<string | undefined> {
  const stats = path && (await statIfPresent(path));
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return `link ${await readlink(path)}`;
  if (!stats.isFile()) return stats.isDirectory() ? folderDigest : "special";
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
