import { isDocument, readDocument } from "../documents/readDocument.ts";
import type { ExistingPlace } from "../grants/createAccess.ts";
import { describeTable, isTable } from "../tables/describeTable.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { limits } from "./limits.ts";
import { planListing } from "./listFolder.ts";
import { planRead } from "./plans.ts";
import { byteOrderMark, counted, readText, splitText } from "./text.ts";

export const readFile = defineFileTool<{ path: string; page?: number }>({
  name: "read_file",
  description: "Read a file.",
  parameters: { path: "File", page: { type: "integer", description: "Page of a long file", optional: true } },
  async plan(input, { access }) {
    const page = input.page === undefined ? undefined : Math.max(1, input.page);
    const file = await access.existing(input.path, { kind: "any" });
    if (file.stats.isDirectory()) return planListing(access, file, page);
    const title = `Read ${page ? `page ${page} of ` : ""}${file.shown}`;
    return planRead(file, title, page ? { page } : {}, async ({ signal }) => ({
      text: await read(file, page, signal),
    }));
  },
});

async function read(file: ExistingPlace, page: number | undefined, signal: AbortSignal): Promise<string> {
  const { real, shown, stats } = file;
  if (isTable(real)) {
    const isShownAsText = /\.[ct]sv$/i.test(real) && (page || stats.size <= limits.pageCharacters);
    if (!isShownAsText) return describeTable(real, signal);
  }
  let pages = isDocument(real)
    ? (await readDocument(real, signal)).pages
    : [(await readText(file)).replace(byteOrderMark, "")];
  if (pages.length <= 1) pages = splitText(pages[0] ?? "", limits.pageCharacters);
  else if (!page && pages.join("").length <= limits.pageCharacters) {
    return pages.map((text, index) => `[Page ${index + 1}]\n${text}`).join("\n");
  }

  const number = page ?? 1;
  const text = pages[number - 1];
  if (text === undefined) throw new Error(`${shown} has only ${counted(pages.length, "page")}.`);
  if (pages.length === 1) return text || `${shown} is empty.`;
  const next = number < pages.length ? ` For more, call read_file with page ${number + 1}, or search_files.` : "";
  return `${text}\n[Page ${number} of ${pages.length} of ${shown}.${next}]`;
}
