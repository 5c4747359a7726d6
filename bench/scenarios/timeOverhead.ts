import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Model } from "../../src-main/agent/model.ts";
import { type Arguments, noUsage } from "../../src-main/protocol/items.ts";
import { fileTools } from "../../src-main/tools/files/fileTools.ts";
import { generalTools } from "../../src-main/tools/general/generalTools.ts";
import { createAccess } from "../../src-main/tools/grants/createAccess.ts";
import { openJournal } from "../../src-main/tools/undo/openJournal.ts";
import { openWorkstation } from "../../src-main/workstation/openWorkstation.ts";
import type { Options } from "../options.ts";
import { printTable, spread } from "../report/figures.ts";

const calls: [tool: string, input: Arguments][] = [
  ["calculate", { expression: "1 + 1" }],
  ["read_file", { path: "notes.txt" }],
  ["add_line", { path: "log.txt", line: "one more" }],
];

/**
 * What the app itself costs in one long conversation, with a model that replies at once and approvals given at once.
 * A call is timed from the model's reply until its result is stored. After each turn the same tools run alone, with no
 * gate, undo or storage, and the difference is what those add.
 */
export async function timeOverhead({ cases: turns = 200 }: Options, results: string): Promise<void> {
  const [folder, dataFolder] = [join(realpathSync(results), "files"), join(results, "data")];
  mkdirSync(folder);
  for (const name of ["notes.txt", "log.txt"]) writeFileSync(join(folder, name), "A line of text.\n");
  let repliedAt = 0;
  let replies = 0;
  const model: Model = {
    name: "instant",
    onThisMachine: true,
    contextSize: async () => 8192,
    async generate({ messages }) {
      const [name, input] = calls[replies++ % (calls.length + 1)] ?? [];
      const made = name && input ? [{ id: `${replies}`, name, arguments: input }] : [];
      const prompt = JSON.stringify(messages);
      repliedAt = performance.now();
      const text = name ? "" : "That is all.";
      return { text, thinking: "", calls: made, finish: "complete", prompt, raw: text, usage: noUsage };
    },
  };
  const { invoke, subscribe, close } = openWorkstation({ model, dataFolder });
  await invoke("grants.add", { path: folder, writable: true });
  const { id: conversation } = await invoke("conversations.create", {});

  const access = createAccess({ grants: [{ path: folder, writable: true }], dataFolder });
  const bareTools = [...generalTools(), ...fileTools({ access, journal: openJournal(dataFolder) })];
  const times = new Map(calls.map(([tool]) => [tool, { whole: [] as number[], alone: [] as number[] }]));
  let ended = Promise.withResolvers<void>();
  subscribe((event) => {
    if (event.type === "turn.ended") ended.resolve();
    if (event.type === "approvals.asked")
      for (const { id } of event.approvals) void invoke("approvals.answer", { id, answer: { decision: "approve" } });
    if (event.type === "item.saved" && event.item.kind === "call" && event.item.status === "ok")
      times.get(event.item.tool)?.whole.push(performance.now() - repliedAt);
  });

  const memory: number[][] = [];
  for (let turn = 1; turn <= turns; turn++) {
    ended = Promise.withResolvers();
    await invoke("turns.start", { conversation, text: `Go on with part ${turn}.` });
    await ended.promise;
    for (const [tool, input] of calls) {
      const started = performance.now();
      const plan = await bareTools.find(({ name }) => name === tool)?.plan(input);
      await plan?.run({ signal: new AbortController().signal, onProgress() {} });
      times.get(tool)?.alone.push(performance.now() - started);
    }
    if (turn % Math.ceil(turns / 4) === 0) memory.push([turn, ...megabytesInUse()]);
  }
  await close();
  for (const made of [folder, dataFolder]) rmSync(made, { recursive: true });
  printTable(
    ["Call", "Succeeded", "Milliseconds", "The tool alone", "Added"],
    [...times].map(([tool, { whole, alone }]) => {
      const added = whole.map((time, turn) => time - (alone[turn] ?? Number.NaN));
      return [tool, whole.length, ...[whole, alone, added].map((all) => spread(all, 2))];
    }),
  );
  printTable(["After turn", "Heap MB", "Resident MB"], memory);
}

function megabytesInUse(): number[] {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const { heapUsed, rss } = process.memoryUsage();
  return [heapUsed, rss].map((bytes) => Math.round(bytes / 1e5) / 10);
}
