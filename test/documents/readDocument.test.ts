import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  beginText,
  endText,
  moveText,
  PDFDocument,
  PDFHexString,
  PDFString,
  setFontAndSize,
  showText,
} from "@cantoo/pdf-lib";
import { Document, Packer, Paragraph, Table, TableCell, TableRow } from "docx";
import { afterAll, expect, test } from "vitest";
import { isDocument, readDocument } from "../../src-main/tools/documents/readDocument.ts";

const folder = mkdtempSync(join(tmpdir(), "documents-"));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** A page without text gets a drawing. */
async function pdf(pages, security) {
  const document = await PDFDocument.create();
  for (const text of pages) {
    if (text) document.addPage().drawText(text, { x: 50, y: 700, size: 12 });
    else document.addPage().drawRectangle({ width: 100, height: 100 });
  }
  if (security) document.encrypt(security);
  return document.save();
}

test("a PDF keeps its pages apart, and marks one without text", async () => {
  const texts = Array.from({ length: 200 }, (_, index) => (index === 4 ? "" : `Fact ${index + 1}\nSecond line`));
  const { pages } = await readDocument(save("long.PDF", await pdf(texts)));
  expect(pages).toHaveLength(200);
  expect(pages[179]).toBe("Fact 180\nSecond line");
  expect(pages[4]).toMatch(/blank or scanned/);
});

test("Chinese in a font that is not embedded is read", async () => {
  const document = await PDFDocument.create();
  const page = document.addPage();
  const CIDSystemInfo = { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("GB1"), Supplement: 2 };
  const font = { Type: "Font", BaseFont: "STSong-Light" };
  const FontDescriptor = { Type: "FontDescriptor", FontName: font.BaseFont, Flags: 6 };
  const DescendantFonts = [{ ...font, Subtype: "CIDFontType0", CIDSystemInfo, FontDescriptor }];
  const song = document.context.obj({ ...font, Subtype: "Type0", Encoding: "UniGB-UCS2-H", DescendantFonts });
  const name = page.node.newFontDictionary("Song", document.context.register(song));
  page.pushOperators(
    beginText(),
    setFontAndSize(name, 12),
    moveText(50, 700),
    showText(PDFHexString.of("4e2d6587")),
    endText(),
  );
  expect(await readDocument(save("chinese.pdf", await document.save()))).toEqual({ pages: ["中文"] });
});

test("a scanned, locked or damaged PDF says so; one that only restricts editing is read", async () => {
  await expect(readDocument(save("scan.pdf", await pdf(["", ""])))).rejects.toThrow(/scan.pdf .* scanned/);
  const locked = await pdf(["Inside"], { userPassword: "open", ownerPassword: "edit" });
  await expect(readDocument(save("locked.pdf", locked))).rejects.toThrow("locked with a password");
  await expect(readDocument(save("broken.pdf", "words"))).rejects.toThrow("damaged");
  const restricted = await pdf(["Inside"], { ownerPassword: "edit" });
  expect(await readDocument(save("restricted.pdf", restricted))).toEqual({ pages: ["Inside"] });
});

test("a DOCX keeps its paragraphs and table rows", async () => {
  const row = (...cells) =>
    new TableRow({ children: cells.map((text) => new TableCell({ children: [new Paragraph(text)] })) });
  const children = [
    new Paragraph("租约 <b> & café"),
    new Table({ rows: [row("Item", "Note", "Cost"), row("Rent", "", "950")] }),
  ];
  const { pages } = await readDocument(
    save("lease.docx", await Packer.toBuffer(new Document({ sections: [{ children }] }))),
  );
  expect(pages[0].split(/\n+/)).toEqual(["租约 <b> & café", "Item | Note | Cost", "Rent |  | 950"]);
  await expect(readDocument(save("broken.docx", "words"))).rejects.toThrow("not a DOCX file");
});

test("HTML is read in its own encoding, without scripts and styles", async () => {
  const html =
    '<meta charset="windows-1252"><style>p{}</style><h1>Café</h1><script>no()</script><p>A &amp; <a href="/b">B</a>';
  expect(await readDocument(save("page.html", Buffer.from(html, "latin1")))).toEqual({ pages: ["Café\n\nA & B"] });
});

test("a document is parsed again only when it changes", async () => {
  const path = save("note.htm", "<p>one");
  const first = await readDocument(path);
  expect((await readDocument(path)).pages).toBe(first.pages);
  save("note.htm", "<p>second");
  expect(await readDocument(path)).toEqual({ pages: ["second"] });
});

test("Stop ends one reading and spares the next", async () => {
  const controller = new AbortController();
  const stopped = readDocument(save("stopped.html", "<p>one"), controller.signal);
  const next = readDocument(save("next.html", "<p>two"));
  controller.abort();
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
  expect(await next).toEqual({ pages: ["two"] });
});

test("a file past the limit is refused", async () => {
  const path = save("huge.pdf", "");
  truncateSync(path, 201e6);
  await expect(readDocument(path)).rejects.toThrow("the limit for such a file is 200 MB");
  expect(["a.PDF", "a.docx", "a.htm", "a.md", "pdf"].map(isDocument)).toEqual([true, true, true, false, false]);
});
