import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openWorkstation } from "../../src-main/workstation/openWorkstation.ts";
import { filesIn, scratchFolder } from "../support/scratchFolder.ts";
import { scriptedModel } from "../support/scriptedModel.ts";

const killsByPhase = { migration: 30, streaming: 30, approval: 40, writing: 50, undo: 50 };
const before = { "big.txt": "old".repeat(200_000), "from.txt": "moved", "gone.txt": "deleted" };
const after = { "big.txt": "new".repeat(200_000), "made/here.txt": "made".repeat(1000), "to.txt": "moved" };

function runVictim(compileCache, phase = "", point = 0) {
  const [dataFolder, folder] = [scratchFolder(), scratchFolder(before)];
  const { signal, stdout, stderr } = spawnSync(
    process.execPath,
    [join(import.meta.dirname, "crashVictim.ts"), dataFolder, folder, phase, String(point)],
    { encoding: "utf8", env: { ...process.env, NODE_COMPILE_CACHE: compileCache } },
  );
  expect(signal, stderr).toBe(phase ? "SIGKILL" : null);
  return {
    dataFolder,
    folder,
    reports: stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

/** A temporary file, which is hidden, may be left behind. */
function visibleFiles(folder) {
  return Object.fromEntries(Object.entries(filesIn(folder)).filter(([path]) => !/(^|\/)\./.test(path)));
}

async function checkAftermath({ dataFolder, folder, reports }) {
  const files = visibleFiles(folder);
  for (const [path, text] of Object.entries(files))
    expect(text === before[path] || text === after[path], path).toBe(true);
  expect("big.txt" in files && ("from.txt" in files || "to.txt" in files)).toBe(true);

  const model = scriptedModel(["Hello again."], { contextSize: 1_000_000 });
  const { invoke, subscribe, close } = openWorkstation({
    dataFolder,
    model,
    grants: [{ path: folder, writable: true }],
  });
  try {
    const conversation = reports[0]?.conversation ?? (await invoke("conversations.create", {})).id;
    const { items } = await invoke("conversations.open", { conversation });
    const isOpen = ({ status }) => ["waiting", "running", "streaming"].includes(status);
    for (const { id, status } of reports.slice(1)) {
      const item = items.find((one) => one.id === id);
      expect(item).toBeDefined();
      if (!isOpen({ status })) expect(item.status).toBe(status);
    }
    expect(items.filter(isOpen)).toEqual([]);
    expect(items.filter((item) => item.kind === "record")).toEqual(items.slice(-1));
    if (items.some((item) => item.status === "interrupted")) expect(items.at(-1).outcome).toBe("interrupted");

    const ended = new Promise((resolve) => subscribe((event) => event.type === "turn.ended" && resolve()));
    await invoke("turns.start", { conversation, text: "Hi" });
    await ended;
    expect((await invoke("conversations.open", { conversation })).items.at(-1).outcome).toBe("completed");
    expect(JSON.stringify(visibleFiles(folder)) === JSON.stringify(files), "nothing replays").toBe(true);

    await invoke("turns.undo", { conversation }).then(
      ({ conflicts }) => expect(conflicts).toEqual([]),
      (error) => expect(error.message).toMatch(/no file changes left/),
    );
    const restored = visibleFiles(folder);
    expect(Object.keys(restored)).toEqual(Object.keys(before));
    expect(Object.keys(before).filter((path) => restored[path] !== before[path])).toEqual([]);
    return items;
  } finally {
    await close();
    const database = new Sqlite(join(dataFolder, "deskhand.db"));
    expect(database.pragma("integrity_check", { simple: true })).toBe("ok");
    database.close();
    for (const path of [dataFolder, folder]) rmSync(path, { recursive: true });
  }
}

test.for(Object.entries(killsByPhase))(
  "D12: killed during %s, %i times, nothing completed is lost, nothing replays and no file is half-written",
  { timeout: 900_000 },
  async ([phase, kills]) => {
    const compileCache = scratchFolder();
    const { points } = runVictim(compileCache).reports.at(-1);
    const size = { minLength: kills, maxLength: kills };
    const all = Array.from({ length: points[phase] }, (_, index) => index + 1);
    const distinct = fc.noBias(fc.shuffledSubarray(all, size));
    const statuses = [];
    for (const point of fc.sample(distinct, { seed: 8, numRuns: 1 })[0]) {
      const items = await checkAftermath(runVictim(compileCache, phase, point)).catch((error) => {
        throw new Error(`After a kill at point ${point} of ${points[phase]}`, { cause: error });
      });
      statuses.push(...items.map((item) => item.status));
    }
    expect(statuses.includes("interrupted")).toBe(phase !== "migration" && phase !== "undo");
  },
);
