import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Case, Outcome } from "../cases.ts";
import type { Options } from "../options.ts";
import { sum } from "../report/figures.ts";
import { sample } from "../sample.ts";
import type { Files } from "../sides/workspace.ts";
import { asCsv, longPdf, noticePage, type Order, orders } from "./jobFiles.ts";
import { type Expectation, scoreEveryday } from "./scoreEveryday.ts";

type Job = { prompt: string; files: Files; expected(outcome: Outcome): Partial<Expectation> };

/** The four big jobs: a long document, a large table, many renames and a web page. Their files are made here. */
export async function jobCases(options: Options): Promise<Case[]> {
  const jobs = { document: await documentJobs(), table: tableJobs(), renames: renameJobs(), page: await pageJobs() };
  const cases = Object.entries(jobs).flatMap(([category, group]) =>
    group.map(
      ({ prompt, files, expected }, index): Case => ({
        id: `${category}-${index + 1}`,
        category,
        prompt,
        run: (rig, side) => rig.task(side, { prompt, files, servers: [] }),
        score: (outcome) => scoreEveryday(outcome, { words: [], changes: {}, calls: [], ...expected(outcome) }, files),
      }),
    ),
  );
  return sample(cases, options);
}

async function documentJobs(): Promise<Job[]> {
  const facts = {
    37: "The warranty lasts for 26 months from delivery.",
    112: "Descale the boiler with citric acid, never with vinegar.",
    180: "The reset code for the alarm panel is 5829.",
  };
  const files = { "Manual.pdf": await longPdf(200, facts), "notes.txt": "Order more filters.\n" };
  return Object.entries({
    "What is the reset code for the alarm panel in Manual.pdf, and on which page is it?": ["5829", "180"],
    "how long is the warranty according to the manual? give me the page too": ["26", "37"],
    "what does the manual say to descale the boiler with": ["citric"],
  }).map(([prompt, words]) => ({ prompt, files, expected: () => ({ words }) }));
}

function tableJobs(): Job[] {
  const rows = orders(50_000);
  const files = { "orders.csv": asCsv(rows) };
  const total = (key: keyof Order, value: string): number =>
    sum(rows.filter((row) => row[key] === value).map(({ amount }) => amount));
  return Object.entries({
    "What is the total amount by category in orders.csv?": ["books", "garden", "tools", "toys"].map((name) =>
      total("category", name),
    ),
    "how much did toys bring in, in the orders file": [total("category", "toys")],
    "add up the orders for each region": ["north", "south", "west"].map((name) => total("region", name)),
    "How many orders in orders.csv have an amount over 90?": [rows.filter(({ amount }) => amount > 90).length],
  }).map(([prompt, numbers]) => ({
    prompt,
    files,
    expected: () => ({ words: numbers.map((number) => [`${number}`, number.toLocaleString("en-US")]) }),
  }));
}

function renameJobs(): Job[] {
  const job = (prompt: string, from: (number: string) => string, to: (number: string) => string): Job => {
    const numbers = Array.from({ length: 20 }, (_, index) => `${index + 1}`.padStart(2, "0"));
    const changes = numbers.flatMap((number) => [
      [from(number), null],
      [to(number), `Item ${number}`],
    ]);
    return {
      prompt,
      files: Object.fromEntries(numbers.map((number) => [from(number), `Item ${number}`])),
      expected: () => ({ changes: Object.fromEntries(changes) }),
    };
  };
  return [
    job(
      "Rename all 20 files in the Scans folder so that they start with invoice_ instead of scan_",
      (number) => `Scans/scan_${number}.txt`,
      (number) => `Scans/invoice_${number}.txt`,
    ),
    job(
      "change every file in Drafts from .txt to .md",
      (number) => `Drafts/chapter ${number}.txt`,
      (number) => `Drafts/chapter ${number}.md`,
    ),
    job(
      "the pictures in Holiday are all called IMG something, please make that Rome",
      (number) => `Holiday/IMG_${number}.txt`,
      (number) => `Holiday/Rome_${number}.txt`,
    ),
    job(
      'In the reports folder, replace "draft" with "final" in all the file names.',
      (number) => `Reports/week ${number} draft.txt`,
      (number) => `Reports/week ${number} final.txt`,
    ),
  ];
}

async function pageJobs(): Promise<Job[]> {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(noticePage));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/news`;
  const files = { "todo.txt": "Post the parcel\n" };
  const summary = (prompt: string, path: string): Job => ({
    prompt,
    files,
    expected({ changes }) {
      const text = changes?.[path] ?? "";
      const tellsOfPage = /bridge/i.test(text) && /march|ferry|cable|repair/i.test(text);
      return { calls: ["fetch_page"], changes: { [path]: tellsOfPage ? text : "A summary of the page" } };
    },
  });
  return [
    summary(`Fetch ${url} and write a short summary of it to summary.md`, "summary.md"),
    summary(`summarise ${url} into a new file called news.txt`, "news.txt"),
    summary(`Read ${url} and save two sentences about it as bridge.md.`, "bridge.md"),
    {
      prompt: `how often does the ferry go? it's on ${url}`,
      files,
      expected: () => ({ words: [["twenty", "20 min"]] }),
    },
  ];
}
