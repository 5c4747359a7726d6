import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import type { Access } from "../grants/createAccess.ts";

const peekedBytes = 2000;

/** The start of a text file. It is empty for a binary file, and for any that a read would refuse or ask about. */
export async function peekFile(access: Access, path: string): Promise<string> {
  try {
    const { real, sensitive } = await access.readable(path);
    const start = sensitive ? "" : await text(createReadStream(real, { end: peekedBytes }));
    return start.includes("\0") || start.startsWith("%PDF") ? "" : start;
  } catch {
    return "";
  }
}
