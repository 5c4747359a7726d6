/** Measures the built window. Run it with a display: `xvfb-run -a scripts/electron-node bench/window.ts`. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { fakeModel } from "../test/window/fakeModel.ts";
import { launchApp } from "../test/window/launchApp.ts";
import { seedConversations } from "../test/window/seedConversations.ts";

const runs = 7;
const home = mkdtempSync(join(tmpdir(), "deskhand-bench-"));
seedConversations(join(home, "data"), { conversations: 10_000, turnsInLongest: 1250 });

function report(label: string, samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const median = sorted[sorted.length >> 1] ?? Number.NaN;
  console.log(`${label}: ${median.toFixed(0)} ms (${sorted[0]?.toFixed(0)} to ${sorted.at(-1)?.toFixed(0)})`);
  return median;
}

/** Code for the page: resolves just after the first frame in which `condition` holds. */
const painted = (condition: string): string => `new Promise((resolve) => {
  const look = () => (${condition}) ? setTimeout(resolve) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

/** From the start of the process until a message can be typed. */
async function timeStart(entry?: string): Promise<number> {
  const { app, page } = await launchApp(home, { entry });
  await page.waitForLoadState("domcontentloaded");
  const usableAt = await page.evaluate<number>(`${painted('document.querySelector("textarea")')}.then(Date.now)`);
  const startedAt = await app.evaluate(() => performance.timeOrigin);
  await app.close();
  return usableAt - startedAt;
}

/** From running `action` in the page until its effect is drawn. */
function timeInPage(page: Page, action: string, condition: string): Promise<number> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    ${action};
    await ${painted(condition)};
    return performance.now() - start;
  })()`);
}

async function measureStart(): Promise<void> {
  const [empty, ours]: [number[], number[]] = [[], []];
  for (let run = 0; run <= runs; run++) {
    empty.push(await timeStart(join(import.meta.dirname, "windowEmpty.cjs")));
    ours.push(await timeStart());
  }
  // The first run of each creates its profile.
  const ratio = report("Deskhand's start", ours.slice(1)) / report("An empty Electron window's start", empty.slice(1));
  console.log(`Ratio: ${ratio.toFixed(2)}`);
}

async function measureBrowsing(page: Page): Promise<void> {
  const [opening, searching]: [number[], number[]] = [[], []];
  const lastAnswerShows = `[...document.querySelectorAll(".markdown")].some((answer) =>
    answer.textContent.startsWith("Answer 1249:") && answer.checkVisibility({ visibilityProperty: true }) &&
    answer.getBoundingClientRect().bottom < innerHeight)`;
  const search = page.getByRole("searchbox");
  for (let run = 0; run < runs; run++) {
    await search.focus();
    const topic = `Topic ${4000 + run * 111}`;
    const found = `document.querySelector(".conversation")?.textContent.startsWith("${topic}")`;
    searching.push(await timeInPage(page, `document.execCommand("insertText", false, "${topic}")`, found));
    await search.clear();
    await page.getByRole("button", { name: "Topic 9999", exact: true }).click();
    await page.getByText("Answer 0:").waitFor();
    opening.push(await timeInPage(page, 'document.querySelector(".conversation > button").click()', lastAnswerShows));
  }
  report("Opening a conversation of 5,000 items among 10,000", opening);
  report("Searching 10,000 conversations", searching);
}

async function measureStreaming(page: Page): Promise<void> {
  const model = await fakeModel();
  const paragraph = "Here is a **long** answer, with `code` and a list.\n\n- One point of it\n- And another one\n\n";
  model.says({ text: `${paragraph.repeat(60)}The end.`, millisecondsPerWord: 10 });
  const choice = { type: "endpoint", url: model.url, name: "scripted" };
  await page.evaluate(`deskhand.invoke("models.choose", ${JSON.stringify({ choice })})`);
  await page.getByRole("textbox", { name: "Message" }).fill("Write at length");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await page.getByText("Here is a").first().waitFor();
  const times = await page.evaluate<number[]>(`(async () => {
    const times = [];
    while (document.querySelector("button.stop")) times.push(await new Promise(requestAnimationFrame));
    return times;
  })()`);
  await page.getByText("The end.").waitFor();
  const gaps = times.slice(1).map((time, index) => time - (times[index] ?? time));
  const interval = report("Time between frames while streaming up to 100 words a second", gaps);
  const dropped = gaps.reduce((sum, gap) => sum + Math.max(0, Math.round(gap / interval) - 1), 0);
  console.log(`Dropped frames: ${dropped} of ${gaps.length + dropped}`);
  model.close();
}

try {
  await measureStart();
  const { app, page } = await launchApp(home);
  await measureBrowsing(page)
    .then(() => measureStreaming(page))
    .finally(() => app.close());
} finally {
  rmSync(home, { recursive: true, force: true });
}
