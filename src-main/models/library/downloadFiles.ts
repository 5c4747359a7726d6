import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, statSync } from "node:fs";
import { appendFile, mkdir, rename, rm, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../protocol/errors.ts";
import type { Download } from "../../protocol/models.ts";
import { formatBytes } from "./formatBytes.ts";
import { askHub, type HubFile } from "./hub.ts";

export type Progress = Pick<Download, "receivedBytes" | "totalBytes"> & { state: "downloading" | "verifying" };
export type OnProgress = (progress: Progress) => void;
type Wanted = HubFile & { destination: string };

const reportEveryMs = 200;
const mostAttempts = 10;

/** Fetches the files that are not there yet. Each takes its name only once it is whole and its checksum is right. */
export async function downloadFiles(files: Wanted[], onProgress: OnProgress, signal?: AbortSignal): Promise<void> {
  const totalBytes = files.reduce((sum, file) => sum + file.bytes, 0);
  let earlierBytes = 0;
  let reportedAt = Number.NEGATIVE_INFINITY;
  for (const file of files) {
    if (!existsSync(file.destination)) {
      // Named after its checksum, so that a file that was replaced upstream is never joined to the old one's start.
      const partial = `${file.destination}.${file.sha256?.slice(0, 12) ?? file.bytes}.part`;
      await mkdir(dirname(partial), { recursive: true });
      await fill(partial, file, signal, (bytes) => {
        if (performance.now() - reportedAt < reportEveryMs) return;
        reportedAt = performance.now();
        onProgress({ state: "downloading", receivedBytes: earlierBytes + bytes, totalBytes });
      });
      if (file.sha256) onProgress({ state: "verifying", receivedBytes: earlierBytes + file.bytes, totalBytes });
      await accept(partial, file, signal).catch((error) => {
        // Another process may have finished the same download first.
        if (!existsSync(file.destination)) throw error;
      });
    }
    earlierBytes += file.bytes;
  }
}

/** Continues the partial file, and again after each dropped connection that brought something. */
async function fill(
  partial: string,
  file: Wanted,
  signal: AbortSignal | undefined,
  onBytes: (bytes: number) => void,
): Promise<void> {
  await appendFile(partial, "");
  let held = statSync(partial).size;
  const { bavail, bsize } = await statfs(partial);
  if (bavail * bsize < file.bytes - held) {
    const needed = formatBytes(file.bytes - held);
    throw new Error(`${file.path} needs ${needed}, and ${dirname(partial)} has ${formatBytes(bavail * bsize)} free.`);
  }
  for (let attempt = 1; held < file.bytes; attempt++) {
    const response = await askHub(file.url, signal, held > 0 ? `bytes=${held}-` : undefined);
    const start = response.status === 206 ? held : 0;
    let position = start;
    const failure = await pipeline(
      async function* (): AsyncGenerator<Uint8Array> {
        for await (const chunk of response.body ?? []) {
          position += chunk.length;
          if (position > file.bytes) throw new Error("the server sent more than it announced");
          onBytes(position);
          yield chunk;
        }
      },
      // Writing by position lets two processes fetch the same file without spoiling it.
      createWriteStream(partial, { flags: "r+", start }),
    ).catch(messageOf);
    signal?.throwIfAborted();
    if (existsSync(file.destination)) return;
    const before = held;
    held = statSync(partial).size;
    if (held < file.bytes && (held === before || attempt === mostAttempts)) {
      throw new Error(
        `The download of ${file.path} broke off (${failure ?? "it ended early"}). Try again to resume it.`,
      );
    }
  }
}

async function accept(partial: string, file: Wanted, signal?: AbortSignal): Promise<void> {
  if (file.sha256) {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(partial, { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
    if (hash.digest("hex") !== file.sha256) {
      await rm(partial);
      throw new Error(`${file.path} arrived damaged: its checksum is wrong. It was discarded; try again.`);
    }
  }
  await rename(partial, file.destination);
}
