import mammoth from "mammoth";
import { htmlText } from "./htmlText.ts";

/** By way of HTML, which keeps table rows, list numbers and footnotes that the raw text loses. */
export async function docxText(bytes: Buffer, name: string): Promise<string> {
  const convertImage = mammoth.images.imgElement(async () => ({ src: "" }));
  const { value } = await mammoth.convertToHtml({ buffer: bytes }, { convertImage }).catch(() => {
    throw new Error(`${name} is locked with a password, damaged, or not a DOCX file. Save it again as plain DOCX.`);
  });
  return htmlText(value);
}
