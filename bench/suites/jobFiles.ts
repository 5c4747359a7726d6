import { PDFDocument } from "@cantoo/pdf-lib";
import { fillerText } from "../scenarios/fillerText.ts";

/** `facts` are by page number; every other line is filler. */
export async function longPdf(pages: number, facts: Record<number, string>): Promise<Buffer> {
  const document = await PDFDocument.create();
  for (let number = 1; number <= pages; number++) {
    const lines = Array.from({ length: 12 }, (_, line) => `${fillerText(30, `${number} ${line}`).slice(0, 70)}.`);
    lines[6] = facts[number] ?? lines[6] ?? "";
    document.addPage().drawText(lines.join("\n"), { x: 50, y: 750, size: 11 });
  }
  return Buffer.from(await document.save());
}

export type Order = { id: number; region: string; category: string; amount: number };

export function orders(count: number): Order[] {
  const [regions, categories] = [
    ["north", "south", "west"],
    ["books", "garden", "tools", "toys"],
  ];
  return Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    region: regions[((index * index) % 7) % 3] ?? "",
    category: categories[((index * 5) % 11) % 4] ?? "",
    amount: 1 + ((index * 7919) % 97),
  }));
}

export function asCsv(rows: Order[]): string {
  return `id,region,category,amount\n${rows.map((row) => Object.values(row).join(",")).join("\n")}\n`;
}

export const noticePage = `<!doctype html><title>Harbour bridge to close for repairs</title>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><h1>Harbour bridge to close for repairs</h1>
<p>The harbour bridge will be closed to all traffic from 3 March for six weeks, while its worn cables are replaced.</p>
<p>A free ferry will cross every twenty minutes between six in the morning and midnight. Bicycles may be taken on board.</p>
<p>Drivers are asked to use the northern tunnel, where the toll is lifted until the bridge opens again.</p></article>`;
