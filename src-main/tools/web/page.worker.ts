import { MIMEType } from "node:util";
import { isProbablyReaderable, Readability } from "@mozilla/readability";
import { decodeBuffer } from "encoding-sniffer";
import { parseHTML } from "linkedom";
import { htmlText } from "../documents/htmlText.ts";
import { serveJobs } from "../jobs/serveJobs.ts";

export type PageJob = { bytes: Uint8Array; contentType: string; url: string };
export type PageText = { title: string; text: string };

/** An article loses its menus and footers. Any other page is kept whole, since its facts may be anywhere. */
function readable(html: string): PageText {
  const { document } = parseHTML(html);
  const title = document.querySelector("title")?.textContent?.trim() ?? "";
  const isArticle = document.querySelector("html > body") && isProbablyReaderable(document);
  return { title, text: htmlText((isArticle && new Readability(document).parse()?.content) || html) };
}

serveJobs(async ({ bytes, contentType, url }: PageJob): Promise<PageText> => {
  const { essence, params } = new MIMEType(contentType);
  if (essence === "application/pdf") {
    const pages = await (await import("../documents/pdfPages.ts")).pdfPages(bytes, url);
    return { title: "", text: pages.map((page, index) => `[Page ${index + 1}]\n${page}`).join("\n\n") };
  }
  if (!/^text\/|[/+](json|xml)$/.test(essence)) throw new Error(`${url} is not a page of text: it is ${essence}.`);
  const transportLayerEncodingLabel = params.get("charset") ?? undefined;
  const text = decodeBuffer(Buffer.from(bytes), { transportLayerEncodingLabel, defaultEncoding: "utf-8" });
  const page = essence.includes("html") ? readable(text) : { title: "", text };
  if (!page.text.trim()) throw new Error(`${url} has no text. It may need JavaScript, which is not run here.`);
  return page;
});
