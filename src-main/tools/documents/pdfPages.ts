import { fileURLToPath } from "node:url";
import { extractText, getDocumentProxy } from "unpdf";
import { messageOf } from "../../protocol/errors.ts";

const maxPages = 10_000;
// Without these maps, Chinese, Japanese or Korean in a font that is not embedded has no text.
const cMapUrl = fileURLToPath(new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json")));

/** The text of each page. A page without any says so, lest it be taken for blank. */
export async function pdfPages(bytes: Uint8Array, name: string): Promise<string[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { cMapUrl, verbosity: 0 }).catch((error: Error) => {
    throw new Error(
      error.name === "PasswordException"
        ? `${name} is locked with a password. Save a copy without the password to read it here.`
        : `${name} is damaged or is not a PDF: ${messageOf(error)}`,
    );
  });
  try {
    if (pdf.numPages > maxPages) throw new Error(`${name} has ${pdf.numPages} pages; the limit is ${maxPages}.`);
    const pages = (await extractText(pdf)).text.map((page) => page.normalize().trim());
    if (!pages.some(Boolean)) {
      throw new Error(`${name} has no text: it is probably scanned. Run it through text recognition (OCR) first.`);
    }
    return pages.map((page) => page || "[No text on this page: it is blank or scanned.]");
  } finally {
    await pdf.loadingTask.destroy();
  }
}
