// Migrates, runs a turn and undoes it, reporting each commit, and kills itself at the POINTth point of PHASE.
// A point lies before and after each SQL statement, at each event, and at each request to the file system.
import { createHook } from "node:async_hooks";
import { writeSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { openStore } from "../../src-main/store/openStore.ts";
import { scriptedModel } from "../support/scriptedModel.ts";

const [dataFolder, folder, fatalPhase, fatalPoint] = process.argv.slice(2);
const report = (line) => writeSync(1, `${JSON.stringify(line)}\n`);
const points = {};
let phase = "migration";

function point() {
  points[phase] = (points[phase] ?? 0) + 1;
  if (phase === fatalPhase && points[phase] === Number(fatalPoint)) process.kill(process.pid, "SIGKILL");
}

const statement = Object.getPrototypeOf(new Sqlite(":memory:").prepare("SELECT 1"));
for (const [owner, name] of [
  [statement, "run"],
  [statement, "get"],
  [statement, "all"],
  [Sqlite.prototype, "exec"],
]) {
  const original = owner[name];
  owner[name] = function (...parameters) {
    point();
    const result = original.apply(this, parameters);
    point();
    return result;
  };
}

openStore(dataFolder).close();
phase = "start";

const { openWorkstation } = await import("../../src-main/workstation/openWorkstation.ts");
const scripted = scriptedModel([
  [
    ["replace_file", { path: "big.txt", content: "new".repeat(200_000) }],
    ["write_file", { path: "made/here.txt", content: "made".repeat(1000) }],
    ["move_file", { from: "from.txt", to: "to.txt" }],
    ["delete_file", { path: "gone.txt" }],
  ],
  "Done.",
]);
const model = {
  ...scripted,
  contextSize: async () => 1_000_000,
  async generate(request, onDelta, signal) {
    phase = "streaming";
    for (const text of "Let me see. ") onDelta({ field: "text", text });
    return scripted.generate(request, onDelta, signal);
  },
};
const { invoke, subscribe, close } = openWorkstation({ dataFolder, model, grants: [{ path: folder, writable: true }] });
const { id: conversation } = await invoke("conversations.create", {});
report({ conversation });
const ended = Promise.withResolvers();
subscribe((event) => {
  if (event.type === "item.saved") report({ id: event.item.id, status: event.item.status });
  if (event.item?.status === "waiting") phase = "approval";
  if (event.item?.status === "running") phase = "writing";
  point();
  if (event.type === "turn.ended") ended.resolve();
  for (const { id } of event.approvals ?? []) invoke("approvals.answer", { id, answer: { decision: "approve" } });
});
await invoke("tools.list", {});
createHook({ init: (_, type) => /^(FSREQ|FILEHANDLE)/.test(type) && point() }).enable();
await invoke("turns.start", { conversation, text: "Go" });
await ended.promise;
phase = "undo";
await invoke("turns.undo", { conversation });
phase = "end";
await close();
report({ points });
