import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { openJournal } from "../../src-main/tools/undo/openJournal.ts";
import { openDesk, runContext, scratchFolder } from "./desk.ts";

const files = { "a.txt": "\uFEFFone\r\ntwo", "d/b.txt": "one\n", "d/e/c.bin": Buffer.from([0, 255]), f: "two\n" };

test("undo restores any sequence of operations, after a restart and with calls that never ran", async () => {
  const path = fc.constantFrom(
    "a.txt",
    "b.txt",
    "d",
    "d/b.txt",
    "d/e",
    "f",
    "f/a.txt",
    "n",
    "n/",
    "n/d",
    "n/m/a.txt",
    "link",
  );
  const word = fc.constantFrom("one", "two", "three\n");
  const tools =
    "write_file replace_file edit_file add_line remove_line move_file rename_file copy_file delete_file mkdir".split(
      " ",
    );
  const input = fc.record({
    path,
    from: path,
    to: path,
    new_name: path,
    content: word,
    line: word,
    old_line: word,
    new_line: word,
  });
  const calls = fc.array(fc.tuple(fc.constantFrom(...tools), input), { maxLength: 25, size: "max" });
  const succeeded = new Set<string>();
  const property = fc.asyncProperty(calls, fc.boolean(), async (sequence, crashes) => {
    const desk = openDesk(files);
    fs.chmodSync(desk.at("a.txt"), 0o751);
    fs.chmodSync(desk.at("d/e"), 0o700);
    fs.symlinkSync("a.txt", desk.at("link"));
    const before = desk.snapshot();
    for (const [index, [tool, input]] of sequence.entries()) {
      const plan = await desk.plan(tool, input).catch(() => undefined);
      if (plan?.effect !== "write") continue;
      if (crashes && index === sequence.length - 1) await plan.saveForUndo?.("turn");
      else succeeded.add((await desk.call(tool, input)) && tool);
    }
    const restarted = openJournal(desk.at("../data"));
    expect((await restarted.undo("turn")).conflicts).toEqual([]);
    expect(desk.snapshot()).toEqual(before);
    expect(restarted.has("turn")).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
  expect(succeeded).toEqual(new Set(tools));
}, 180_000);

test("a file changed since stops the whole undo, and force sets it aside", async () => {
  const desk = openDesk(files);
  const before = desk.snapshot();
  await desk.call("add_line", { path: "a.txt", line: "x" });
  await desk.call("move_file", { from: "a.txt", to: "new/" });
  await desk.call("delete_file", { path: "f" });
  await desk.call("write_file", { path: "g.txt", content: "g" });
  await desk.call("copy_file", { from: "d", to: "copy" });
  for (const path of ["new/a.txt", "f", "copy/b.txt"]) fs.writeFileSync(desk.at(path), "mine");
  const changed = desk.snapshot();
  const conflicts = ["copy has changed since.", "There is a new f.", "a.txt has changed since."];
  expect(await desk.journal.undo("turn")).toEqual({ reverted: [], conflicts });
  expect(desk.snapshot()).toEqual(changed);
  expect((await desk.journal.undo("turn", { force: true })).reverted).toHaveLength(5);
  expect(desk.snapshot()).toEqual(before);
  expect(JSON.stringify(desk.snapshot("../data")).match(/mine/g)).toHaveLength(3);
});

test("a new folder stays if the user has put something in it", async () => {
  const desk = openDesk();
  await desk.call("write_file", { path: "new/a.txt", content: "" });
  fs.writeFileSync(desk.at("new/mine.txt"), "");
  await desk.journal.undo("turn");
  expect(fs.readdirSync(desk.at("new"))).toEqual(["mine.txt"]);
});

test("D2: not even a forced undo writes through a folder that became a link", async () => {
  const desk = openDesk({ "d/a.txt": "a", "../out/keep": "" });
  await desk.call("delete_file", { path: "d/a.txt" });
  fs.rmdirSync(desk.at("d"));
  fs.symlinkSync("../out", desk.at("d"));
  expect((await desk.journal.undo("turn", { force: true })).conflicts).toHaveLength(1);
  expect(desk.has("../out/a.txt")).toBe(false);
  fs.rmSync(desk.at("d"));
  await desk.journal.undo("turn");
  expect(desk.read("d/a.txt")).toBe("a");
});

test("D12: an undo that was cut off goes on from where it was", async () => {
  const desk = openDesk(files);
  const before = desk.snapshot();
  await desk.call("delete_file", { path: "d" });
  await desk.call("move_file", { from: "f", to: "n/g" });
  await desk.call("replace_file", { path: "a.txt", content: "new" });
  // The last change is reverted but still recorded, and the move is half way back.
  fs.writeFileSync(desk.at("a.txt"), files["a.txt"]);
  fs.linkSync(desk.at("n/g"), desk.at("f"));
  expect((await desk.journal.undo("turn")).conflicts).toEqual([]);
  expect(desk.snapshot()).toEqual(before);
});

const hasSecondFileSystem = fs.existsSync("/dev/shm") && fs.statSync("/dev/shm").dev !== fs.statSync(tmpdir()).dev;

test.skipIf(!hasSecondFileSystem)("moves and deletions cross file systems and come back", async () => {
  const other = scratchFolder("/dev/shm");
  const desk = openDesk(files, { ".": true, [other]: true }, `${other}/data`);
  fs.chmodSync(desk.at("d/e"), 0o700);
  fs.chmodSync(desk.at("a.txt"), 0o600);
  const before = desk.snapshot();
  await desk.call("move_file", { from: "d", to: other });
  await desk.call("delete_file", { path: "a.txt" });
  expect([fs.readdirSync(desk.at(".")), desk.read(`${other}/d/b.txt`)]).toEqual([["f"], "one\n"]);
  await desk.journal.undo("turn");
  expect(desk.snapshot()).toEqual(before);
});

test("the journal is private, copies no move, and drops old, surplus and forgotten turns", async () => {
  const desk = openDesk({ a: "moved text", b: "12345", c: "12345" });
  await desk.call("move_file", { from: "a", to: "z" }, "old");
  expect(JSON.stringify(desk.snapshot("../data"))).not.toContain("moved text");
  expect(fs.statSync(desk.at("../data/undo")).mode & 0o777).toBe(0o700);
  fs.utimesSync(desk.at("../data/undo/turn-old"), 0, 0);
  await desk.call("delete_file", { path: "b" }, "first");
  fs.utimesSync(desk.at("../data/undo/turn-first"), new Date(), new Date(Date.now() - 60_000));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await desk.call("delete_file", { path: "c" }, "second");
  const kept = () => ["old", "first", "second"].filter(desk.journal.has);
  expect(kept()).toEqual(["first", "second"]);
  const change = { type: "delete", path: desk.at("z") } as const;
  await openJournal(desk.at("../data"), { days: 30, bytes: 8 }).save(
    "third",
    { sentence: "", shown: "z", change, newFolders: [] },
    1,
  );
  expect(kept()).toEqual(["second"]);
  await desk.journal.forget(["second"]);
  expect(kept()).toEqual([]);
});

test("the journal keeps to its size between its hourly clean-ups", async () => {
  const desk = openDesk({});
  const journal = openJournal(desk.at("../data"), { days: 30, bytes: 8 });
  const operation = { sentence: "", shown: "z", change: { type: "delete", path: desk.at("z") }, newFolders: [] };
  await journal.save("first", operation, 5);
  await journal.save("second", operation, 5);
  expect(["first", "second"].filter(journal.has)).toEqual(["second"]);
});

/** As the gate does it: `run` starts while the journal is still at work. */
async function runWhileSaving(desk, tool, input, meanwhile) {
  const { save } = desk.journal;
  vi.spyOn(desk.journal, "save").mockImplementation(async (...all) => {
    await sleep(30);
    meanwhile();
    return save(...all);
  });
  const plan = await desk.plan(tool, input);
  plan.saveForUndo("turn").catch(() => {});
  return plan.run(runContext);
}

test.each([
  ["add_line", { path: "a.txt", line: "x" }],
  ["delete_file", { path: "a.txt" }],
  ["move_file", { from: "a.txt", to: "new/" }],
  ["write_file", { path: "new/g.txt", content: "g" }],
  ["rename_files", { path: "d", find: "b", replace: "z" }],
])("%s changes nothing if the journal fails", async (tool, input) => {
  const desk = openDesk(files);
  const before = desk.snapshot();
  const running = runWhileSaving(desk, tool, input, () => {
    throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  await expect(running).rejects.toThrow("The disk is full");
  expect(desk.snapshot()).toEqual(before);
});

test("an edit does not overwrite what the user saves while the journal is at work", async () => {
  const desk = openDesk(files);
  const running = runWhileSaving(desk, "add_line", { path: "f", line: "x" }, () =>
    fs.writeFileSync(desk.at("f"), "mine"),
  );
  await expect(running).rejects.toThrow("has just changed");
  expect(desk.read("f")).toBe("mine");
  expect(fs.readdirSync(desk.at(".")).sort()).toEqual(["a.txt", "d", "f"]);
  expect(desk.journal.has("turn")).toBe(false);
});
