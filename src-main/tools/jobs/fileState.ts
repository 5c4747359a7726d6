import { stat } from "node:fs/promises";
import { basename } from "node:path";

/** A text that changes whenever the file does. Refuses, unread, what is not a plain file or is past the limit. */
export async function fileState(path: string, maxMegabytes: number): Promise<string> {
  const stats = await stat(path, { bigint: true });
  if (!stats.isFile()) throw new Error(`${basename(path)} is not a file.`);
  const megabytes = Math.ceil(Number(stats.size) / 1e6);
  if (megabytes > maxMegabytes) {
    throw new Error(`${basename(path)} is ${megabytes} MB; the limit for such a file is ${maxMegabytes} MB.`);
  }
  return [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
}
