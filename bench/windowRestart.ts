/** Needs the built app and a display: `xvfb-run -a scripts/electron-node bench/windowRestart.ts --help`. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Page } from "@playwright/test";
import type { CommandInput, CommandName, CommandOutput } from "../src-main/protocol/commands.ts";
import { type Item, noUsage, type Usage } from "../src-main/protocol/items.ts";
import { openStore } from "../src-main/store/openStore.ts";
import { launchApp } from "../test/window/launchApp.ts";
import { commandWithOptions, createRunFolder, need, type Options } from "./options.ts";
import { printTable } from "./report/figures.ts";
import { runCommand } from "./runCommand.ts";
import { fillerText } from "./scenarios/fillerText.ts";
import type { ChatRequest } from "./sides/chat.ts";
import { withRig } from "./sides/withRig.ts";

type Timed = { milliseconds: number; usage: Usage };

const title = "Ten lists";
const lastBefore = "How many lists was that? Answer in one word.";
const firstAfter = "Name a word from my last list.";

/** Stores the earlier turns without the model, which then reads them all in one turn. */
function seedConversation(home: string, seed: number): string {
  const store = openStore(join(home, "data"));
  const { id } = store.conversations.create({ title });
  for (let number = 0; number < 10; number++) {
    const turn = crypto.randomUUID();
    const base = (): Pick<Item, "id" | "turn" | "createdAt"> => ({
      id: crypto.randomUUID(),
      turn,
      createdAt: Date.now(),
    });
    // Without the commas a token has so many letters that the context budget would count it twice.
    const text = `Remember this list: ${fillerText(191, `${seed} ${number}`).replaceAll(" ", ", ")}`;
    const items: Item[] = [
      { ...base(), kind: "user", text, attachments: [] },
      { ...base(), kind: "step", status: "complete", text: "Noted.", thinking: "", raw: "Noted.", offered: [] },
      { ...base(), kind: "record", outcome: "completed", callsRun: 0, changes: [], irreversible: [], undone: false },
    ];
    for (const item of items) store.items.save(id, item);
  }
  store.close();
  return id;
}

async function invoke<Name extends CommandName>(
  page: Page,
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandOutput<Name>> {
  const reply = await page.evaluate<{ error: string } | { value: CommandOutput<Name> }>(
    `deskhand.invoke("${name}", ${JSON.stringify(input)})`,
  );
  if ("error" in reply) throw new Error(reply.error);
  return reply.value;
}

/** One life of the app, with the conversation open, to its clean exit. */
async function withWindow<Value>(home: string, use: (page: Page) => Promise<Value>): Promise<Value> {
  const { app, page } = await launchApp(home);
  try {
    await page.getByRole("button", { name: title, exact: true }).click();
    await page.getByRole("region", { name: "Transcript" }).getByText("Noted.").last().waitFor();
    return await use(page);
  } finally {
    await app.close();
  }
}

/** Names no conversation, so that fetching its saved state is left for the timed turn. */
async function loadModel(page: Page): Promise<void> {
  await invoke(page, "turns.prepare", { draft: "" });
  for (;;) {
    const { load } = (await invoke(page, "app.snapshot", {})).model;
    if (load.state === "failed") throw new Error(load.reason);
    if (load.state === "ready") return;
    await setTimeout(50);
  }
}

/** Sends before the window would read the draft ahead. Resolves with the times of the press and of the first text. */
async function send(page: Page, text: string): Promise<{ sentAt: number; shownAt: number }> {
  await page.getByRole("textbox", { name: "Message", exact: true }).focus();
  return page.evaluate(`(async () => {
    const frameWith = async (find) => {
      do await new Promise(requestAnimationFrame); while (!find());
      return find();
    };
    const text = ${JSON.stringify(text)};
    const replyShows = () => {
      const items = [...document.querySelectorAll(".item")];
      const at = items.findIndex((item) => item.matches(".user") && item.textContent.includes(text));
      return at >= 0 && items.slice(at).some((item) => item.matches(".record") ||
        item.querySelector(".markdown")?.checkVisibility({ visibilityProperty: true }));
    };
    document.execCommand("insertText", false, text);
    const button = await frameWith(() => document.querySelector('button[aria-label="Send"]:enabled'));
    const sentAt = Date.now();
    button.click();
    await frameWith(replyShows);
    await new Promise((resolve) => setTimeout(resolve));
    return { sentAt, shownAt: Date.now() };
  })()`);
}

/** Waits for the running turn, and refuses one that was not a plain answer to the whole conversation. */
async function endOfTurn(page: Page, conversation: string): Promise<{ items: Item[]; usage: Usage }> {
  await page.getByRole("button", { name: "Send", exact: true }).waitFor({ state: "attached", timeout: 600_000 });
  const { items } = await invoke(page, "conversations.open", { conversation });
  const record = items.at(-1);
  if (record?.kind !== "record") throw new Error("The turn has no record.");
  if (record.outcome !== "completed") throw new Error(`The turn ended as ${record.outcome}. ${record.reason ?? ""}`);
  const steps = items.filter((item) => item.kind === "step").filter(({ turn }) => turn === record.turn);
  const leftOut = steps.find((step) => step.leftOut)?.leftOut;
  if (leftOut) throw new Error(`The model was not given the whole conversation. ${leftOut}`);
  if (!steps.some((step) => step.text)) throw new Error("The model wrote no text.");
  if (record.callsRun > 0) console.log(`The model made ${record.callsRun} calls; the figures hold all its steps.`);
  return { items, usage: record.usage ?? noUsage };
}

function asMessages(items: Item[]): ChatRequest["messages"] {
  return items.flatMap((item): ChatRequest["messages"] => {
    if (item.kind === "user") return [{ role: "user", content: item.text }];
    return item.kind === "step" && item.text ? [{ role: "assistant", content: item.text }] : [];
  });
}

async function timeWindow(home: string, options: Options): Promise<Timed & { fromLaunch: number; history: Item[] }> {
  const conversation = seedConversation(home, options.seed);
  const { items: history } = await withWindow(home, async (page) => {
    await invoke(page, "models.choose", { choice: { type: "local", path: need(options, "model") } });
    await loadModel(page);
    await send(page, lastBefore);
    return endOfTurn(page, conversation);
  });
  const launchedAt = Date.now();
  return withWindow(home, async (page) => {
    await loadModel(page);
    const { sentAt, shownAt } = await send(page, firstAfter);
    const { usage } = await endOfTurn(page, conversation);
    return { milliseconds: shownAt - sentAt, fromLaunch: shownAt - launchedAt, usage, history };
  });
}

/** The peer keeps its prompt cache in memory only, so a life before the restart would leave it nothing. */
async function timePeer(history: Item[], options: Options): Promise<Timed> {
  const messages: ChatRequest["messages"] = [...asMessages(history), { role: "user", content: firstAfter }];
  const { firstTokenMilliseconds, usage, error } = await withRig(
    options,
    { logs: createRunFolder(options, "time-window-restart") },
    (rig) => rig.chat("peer", { messages, tools: [], maxTokens: 8 }),
  );
  if (firstTokenMilliseconds === undefined) throw new Error(`llama-server wrote no text. ${error ?? ""}`);
  return { milliseconds: firstTokenMilliseconds, usage };
}

function rowOf(side: string, { milliseconds, usage }: Timed): (string | number)[] {
  return [side, (milliseconds / 1000).toFixed(2), usage.promptTokens, usage.evaluatedTokens];
}

await runCommand(
  commandWithOptions("windowRestart")
    .description("Times the first text of a 4,000-token conversation's next turn, in the window after a restart.")
    .action(async (options: Options) => {
      const hasPeer = options.side !== "deskhand";
      if (hasPeer) need(options, "llamaServer");
      const home = mkdtempSync(join(tmpdir(), "deskhand-bench-"));
      process.once("exit", () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
      const ours = await timeWindow(home, options);
      console.log(`From launch to the first text, with loading the model: ${(ours.fromLaunch / 1000).toFixed(2)} s`);
      const theirs = hasPeer ? await timePeer(ours.history, options) : undefined;
      printTable(
        ["Side", "Seconds to the first text", "Prompt tokens", "Evaluated"],
        [rowOf("Deskhand's window", ours), ...(theirs ? [rowOf("llama-server", theirs)] : [])],
      );
      if (theirs) console.log(`Ratio: ${(theirs.milliseconds / ours.milliseconds).toFixed(1)}`);
    }),
);
