import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { serveJobs } from "../jobs/serveJobs.ts";

export type DocumentJob = { format: "pdf" | "docx" | "html"; path: string };

serveJobs(async ({ format, path }: DocumentJob): Promise<string[]> => {
  const bytes = await readFile(path);
  const name = basename(path);
  if (format === "pdf") return (await import("./pdfPages.ts")).pdfPages(bytes, name);
  if (format === "docx") return [await (await import("./docxText.ts")).docxText(bytes, name)];
  const { decodeBuffer } = await import("encoding-sniffer");
  return [(await import("./htmlText.ts")).htmlText(decodeBuffer(bytes, { defaultEncoding: "utf-8" }))];
});
