import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { assertOrdinary } from "../grants/createAccess.ts";
import { assertWithin, limits } from "./limits.ts";

/** The whole text, with any byte-order mark. The file is checked once open, so a swap can neither hang nor mislead. */
export async function readText({ real, shown }: { real: string; shown: string }): Promise<string> {
  const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    assertOrdinary(shown, stats);
    assertWithin(limits.readBytes, stats.size, shown, "read");
    const bytes = await file.readFile();
    if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
    throw new Error(`${shown} is not UTF-8 text. If it is text, ask the user to save it as UTF-8.`);
  } finally {
    await file.close();
  }
}

export const byteOrderMark = /^\uFEFF/;

/** Each line keeps its ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function lineEndingOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function withLineEnding(text: string, ending: string): string {
  return text.replace(/\r?\n/g, ending);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const graphemes = new Intl.Segmenter();

/** Pieces of at most `size` characters that add up to the text, cut at line ends, else at spaces, else between signs. */
export function splitText(text: string, size: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > size) {
    const window = text.slice(start, start + size);
    const length =
      window.lastIndexOf("\n") + 1 ||
      window.lastIndexOf(" ") + 1 ||
      graphemes.segment(text.slice(start, start + size + 2)).containing(size)?.index ||
      (window.isWellFormed() ? size : size - 1);
    pieces.push(window.slice(0, length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}

export function shorten(text: string, size: number): string {
  return text.length > size ? `${text.slice(0, size).replace(/\p{Cs}$/u, "")}…` : text;
}
