import { readFile } from "node:fs/promises";
import { parse as parsePath } from "node:path";
import { type Options, parse } from "csv-parse/sync";
import { messageOf } from "../../protocol/errors.ts";
import type { Cell } from "./source.ts";

/** `rows[0]` is the file's row 1. `separator` is absent for a workbook. */
export type Sheet = { name: string; rows: Cell[][]; separator?: string };

const maxCells = 20_000_000;
const csvOptions: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
};

export async function readSheets(path: string, format: "text" | "xlsx"): Promise<Sheet[]> {
  return format === "xlsx" ? readWorkbook(path) : [await readSeparated(path)];
}

async function readWorkbook(path: string): Promise<Sheet[]> {
  const { default: readExcelFile } = await import("read-excel-file/node");
  const sheets = await readExcelFile(path).catch((error) => {
    throw new Error(`It is locked with a password, damaged, or not an XLSX file (${messageOf(error)}).`);
  });
  return sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cleanCell)) }));
}

async function readSeparated(path: string): Promise<Sheet> {
  const bytes = await readFile(path);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error('It is not UTF-8 text. Save it again as "CSV UTF-8".');
  }
  const separator = /^sep=(.)[\r\n]/i.exec(text)?.[1] ?? findSeparator(text);
  if (cellCount(text, separator) > maxCells) throw new Error(`It has more than the limit of ${maxCells} cells.`);
  // Many programs write TSV without quoting, and then a quote is an ordinary character.
  const quote = separator === "\t" && !/(^|\t)"[^\t]*" *(\t|$)/m.test(text) ? false : '"';
  const rows: Cell[][] = parse(text, { ...csvOptions, delimiter: separator, quote });
  for (const row of rows) for (let index = 0; index < row.length; index++) row[index] = cleanCell(row[index]);
  if (/^sep=/i.test(text)) rows[0] = [];
  return { name: parsePath(path).name, rows, separator };
}

function cellCount(text: string, separator: string): number {
  let count = 0;
  for (const mark of [separator, "\n"]) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  }
  return count;
}

/** The one that gives the most lines the same number of cells. The comma loses ties, as it also occurs in numbers. */
function findSeparator(text: string): string {
  const lines = text
    .slice(0, 200_000)
    .replace(/(?<=^|[,;\t|]) *"(?:[^"]|"")*"/gm, "text")
    .split(/[\r\n]+/, 100)
    .filter((line) => line.trim());
  let best = { separator: ",", lines: 0 };
  for (const separator of ["\t", ";", "|", ","]) {
    const byWidth = Map.groupBy(lines, (line) => line.split(separator).length);
    const unsplit = byWidth.get(1)?.length ?? 0;
    byWidth.delete(1);
    const agreeing = Math.max(0, ...Array.from(byWidth.values(), (group) => group.length));
    if (agreeing > best.lines && lines.length - unsplit > 1) best = { separator, lines: agreeing };
  }
  // A lone column of amounts such as 12,50 has no separator at all.
  const loneAmounts = lines.every((line, index) =>
    index === 0 ? !line.includes(",") : /^[^,\p{L}]*(,\d+\W*)?$/u.test(line),
  );
  return best.separator === "," && best.lines > 0 && loneAmounts ? ";" : best.separator;
}

function cleanCell(value: unknown): Cell {
  if (typeof value === "number") return value;
  if (value instanceof Date) {
    const text = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString();
    // A time of day is stored as a moment of the workbook's day zero.
    return text < "1900" ? text.slice(11, 19) : text.slice(0, 19).replace("T00:00:00", "").replace("T", " ");
  }
  const text = String(value ?? "");
  if (!/[^ -~]/.test(text)) return text.trim();
  return text
    .normalize()
    .replace(/[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\p{Zs}]/gu, (wide) => wide.normalize("NFKC"))
    .replace(/[\0\u200b]/g, "")
    .trim();
}
