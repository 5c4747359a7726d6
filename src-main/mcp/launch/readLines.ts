import type { Readable } from "node:stream";

const keptEdge = 16_384;

/** Reports whole lines, however they are chunked. Of one past `maxBytes` only the two ends are kept, as `line` and `tail`. */
export function readLines(stream: Readable, maxBytes: number, onLine: (line: string, tail?: string) => void): void {
  let chunks: Buffer[] = [];
  let bytes = 0;
  let head: string | undefined;
  const add = (chunk: Buffer): void => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= maxBytes) return;
    const held = Buffer.concat(chunks);
    head ??= held.subarray(0, keptEdge).toString();
    chunks = [Buffer.from(held.subarray(-keptEdge))];
  };
  const flush = (): void => {
    const text = Buffer.concat(chunks).toString().replace(/\r$/, "");
    if (head !== undefined) onLine(head, text);
    else if (text) onLine(text);
    [chunks, bytes, head] = [[], 0, undefined];
  };
  stream.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      add(chunk.subarray(start, end));
      flush();
      start = end + 1;
    }
    add(chunk.subarray(start));
  });
  stream.on("end", flush);
}

export const maxLogLineBytes = 65_536;
