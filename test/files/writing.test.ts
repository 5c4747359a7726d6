import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diffOf } from "../../src-main/tools/files/diffOf.ts";
import { limits } from "../../src-main/tools/files/limits.ts";
import { copyEntry, createFile, moveEntry } from "../../src-main/tools/undo/safeWrites.ts";
import { openDesk } from "./desk.ts";

test("A12: the bytes on disk are the bytes in the preview", async () => {
  const desk = openDesk();
  const content = '\n\n</tool_call> "quoted" \\n \\\\ $& 𠮷\n\n';
  const { preview } = await desk.plan("write_file", { path: "new/a.txt", content });
  expect(desk.has("new")).toBe(false);
  await desk.call("write_file", { path: "new/a.txt", content });
  expect(desk.read("new/a.txt")).toBe(content);
  expect(applyPatch("", preview.diff ?? "")).toBe(content);
  await expect(desk.call("write_file", { path: "b.txt", content: "\ud842" })).rejects.toThrow("half");
});

test("A15: writing and moving replace nothing, and a move to a folder goes into it", async () => {
  const desk = openDesk({
    "app.ini": "host=a\nport=1\n",
    "b.ini": "b",
    "Old/c.txt": "c",
    "d.txt": "d",
    "x/deep/e": "",
  });
  const before = desk.snapshot();
  await expect(desk.call("write_file", { path: "app.ini", content: "port=80" })).rejects.toThrow("edit_file");
  for (const tool of ["move_file", "copy_file", "rename_file"]) {
    const input = { from: "b.ini", to: "app.ini", path: "b.ini", new_name: "app.ini" };
    await expect(desk.call(tool, input)).rejects.toThrow("already exists");
  }
  await expect(desk.call("move_file", { from: "x", to: "x/deep" })).rejects.toThrow("inside itself");
  await expect(desk.call("rename_file", { path: "b.ini", new_name: "Old/b.ini" })).rejects.toThrow("move_file");
  expect(desk.snapshot()).toEqual(before);
  expect(await desk.call("move_file", { from: "b.ini", to: "old" })).toBe("Moved b.ini to Old/b.ini.");
  expect(await desk.call("move_file", { from: "d.txt", to: "archive" })).toBe("Moved d.txt to archive/d.txt.");
  expect(await desk.call("copy_file", { from: "d.txt", to: "deep" })).toBe("Copied archive/d.txt to x/deep/d.txt.");
  expect(await desk.call("rename_file", { path: "c.txt", new_name: "C.txt" })).toBe("Renamed Old/c.txt to Old/C.txt.");
  await desk.call("move_file", { from: "Old", to: "new/" });
  expect([desk.read("new/Old/b.ini"), desk.read("x/deep/d.txt"), desk.has("d.txt")]).toEqual(["b", "d", false]);
});

test("a name taken at the last moment is not replaced", async () => {
  const desk = openDesk({ a: "a", b: "b", "dir/c": "c" });
  fs.mkdirSync(desk.at("empty"));
  const before = desk.snapshot();
  await expect(createFile(desk.at("b"), "x")).rejects.toThrow("EEXIST");
  for (const act of [moveEntry, copyEntry]) {
    await expect(act(desk.at("a"), desk.at("b"))).rejects.toThrow("EEXIST");
    await expect(act(desk.at("dir"), desk.at("empty"))).rejects.toThrow("EEXIST");
  }
  expect(desk.snapshot()).toEqual(before);
});

test("making a folder does not void the approval of a move into it", async () => {
  const desk = openDesk({ "a.txt": "" });
  const first = await desk.plan("move_file", { from: "a.txt", to: "box" });
  await desk.call("mkdir", { path: "box" });
  expect((await desk.plan("move_file", first.arguments)).fingerprint).toBe(first.fingerprint);
});

test.each([
  ["edit_file", { old_line: "a\nb", new_line: "$&\ny" }, "\uFEFF$&\r\ny\r\nc"],
  ["edit_file", { old_line: "b", new_line: "" }, "\uFEFFa\r\nc"],
  ["add_line", { line: "d" }, "\uFEFFa\r\nb\r\nc\r\nd"],
  ["remove_line", { line: "a" }, "\uFEFFb\r\nc"],
  ["remove_line", { line: "c" }, "\uFEFFa\r\nb"],
])("B7: %s %j keeps CRLF, the BOM, the bare last line and the mode", async (tool, input, expected) => {
  const desk = openDesk({ "run.sh": "\uFEFFa\r\nb\r\nc" });
  fs.chmodSync(desk.at("run.sh"), 0o755);
  await desk.call(tool, { path: "run.sh", ...input });
  expect(desk.read("run.sh")).toBe(expected);
  expect(fs.statSync(desk.at("run.sh")).mode & 0o777).toBe(0o755);
});

test.each([
  ["order euros", "- post\n- fridge\n"],
  ["order ", "- post\n  - euros\n- fridge\n"],
])("emptying %j in a list leaves no bare bullet", async (old_line, expected) => {
  const desk = openDesk({ "trip.md": "- post\n  - order euros\n- fridge\n" });
  await desk.call("edit_file", { path: "trip.md", old_line, new_line: "" });
  expect(desk.read("trip.md")).toBe(expected);
});

test.each([
  ["a.csv", "part,qty\n", "bell, 20", "bell,20"],
  ["a.csv", "part, qty\n", "bell, 20", "bell, 20"],
  ["a.csv", "part,qty\n", '"bell, brass",20', '"bell, brass",20'],
  ["a.csv", "part;qty\n", "bell, brass;20", "bell, brass;20"],
  ["a.csv", "part;qty,kg\n", "bell, brass;20", "bell, brass;20"],
  ["a.txt", "part,qty\n", "bell, 20", "bell, 20"],
])("a row added to %s, which holds %j, is spaced like its others: %j", async (path, text, line, added) => {
  const desk = openDesk({ [path]: text });
  await desk.call("add_line", { path, line });
  expect(desk.read(path)).toBe(`${text}${added}\n`);
});

test("an edit that cannot be exact changes nothing and says why", async () => {
  const desk = openDesk({
    "a.txt": "oat milk\nmilk\neggs\nport = 1\n",
    "old.txt": Buffer.from("caf\xe9 a", "latin1"),
    big: "",
  });
  fs.truncateSync(desk.at("big"), limits.editBytes + 1);
  const edit = (path: string, old_line: string) => desk.call("edit_file", { path, old_line, new_line: "x" });
  await expect(edit("a.txt", "port=1")).rejects.toThrow(/:\nport = 1$/);
  await expect(edit("a.txt", "milk")).rejects.toThrow(/more than once.*\noat milk\nmilk$/);
  await expect(desk.call("remove_line", { path: "a.txt", line: "mil" })).rejects.toThrow("Several");
  await expect(edit("old.txt", " a")).rejects.toThrow("UTF-8");
  await expect(edit("big", "a")).rejects.toThrow("16 MB");
  expect(desk.journal.has("turn")).toBe(false);
  expect(await desk.call("remove_line", { path: "a.txt", line: "milk" })).toBe("Removed 1 line from a.txt.");
  expect(await edit("a.txt", "1")).toBe("Replaced 1 line in a.txt.");
  expect(desk.read("a.txt")).toBe("oat milk\neggs\nport = x\n");
});

test("a diff turns the old text into the new", () => {
  const text = fc
    .array(fc.constantFrom("a\n", "b\n", "\n", "c"), { maxLength: 30, size: "max" })
    .map((parts) => parts.join(""));
  const applies = (before: string, after: string) => {
    if (before !== after) expect(applyPatch(before, diffOf(before, after).diff)).toBe(after);
  };
  fc.assert(
    fc.property(text, text, text, text, (head, old, now, tail) => applies(head + old + tail, head + now + tail)),
    { seed: 1 },
  );
  applies("a\n".repeat(450), "b\n".repeat(900));
  expect(diffOf("a\n".repeat(100_000), "b\n").diff).toMatch(/99,500 more lines removed\n\+b$/);
});

test("D12: a process killed while it writes leaves the file old or new", async () => {
  const size = 4_000_000;
  const desk = openDesk({ "a.txt": "a".repeat(size) });
  const script = `
    const { overwriteFile } = await import(process.argv[1]);
    const stats = (await import("node:fs")).statSync(process.argv[2]);
    for (let n = 0; ; n++) await overwriteFile(process.argv[2], "ba"[n % 2].repeat(${size}), stats);`;
  const module = new URL("../../src-main/tools/undo/safeWrites.ts", import.meta.url).href;
  for (const eventsBeforeKill of [1, 2, 5, 9]) {
    const watcher = fs.watch(desk.at("."));
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, module, desk.at("a.txt")]);
    let events = 0;
    watcher.on("change", () => ++events >= eventsBeforeKill && child.kill("SIGKILL"));
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    watcher.close();
    expect(["a".repeat(size), "b".repeat(size)].includes(desk.read("a.txt"))).toBe(true);
  }
});

test("an edit finds its line despite other spacing and letter case, and changes only the words that differ", async () => {
  const desk = openDesk({ "a.ini": "[Adult]\r\nprice = 4\r\n[Child]\r\nprice  = 4\r\n" });
  const edit = (old_line, new_line) => desk.call("edit_file", { path: "a.ini", old_line, new_line });
  await expect(edit("PRICE = 4", "PRICE = 5")).rejects.toThrow("not in a.ini");
  await edit("[child] price = 4", "[child] price = 5");
  expect(desk.read("a.ini")).toBe("[Adult]\r\nprice = 4\r\n[Child]\r\nprice  = 5\r\n");
});

test("renaming many files previews each, replaces nothing, and is undone as a whole", async () => {
  const desk = openDesk({
    "d/a_1.txt": "1",
    "d/a_2.txt": "2",
    "d/b.txt": "b",
    "d/1a_.txt": "3",
    "e/a_1": "",
    "e/1": "",
  });
  const before = desk.snapshot();
  const input = (path, find, replace) => ({ path, find, replace });
  await expect(desk.plan("rename_files", input("d", "a_", ""))).rejects.toThrow("would both become 1.txt");
  await expect(desk.plan("rename_files", input("e", "a_", ""))).rejects.toThrow("already");
  await expect(desk.plan("rename_files", input("d", "a_", "../"))).rejects.toThrow("without a folder");
  await expect(desk.plan("rename_files", input("d", "zz", "y"))).rejects.toThrow("would change");
  const { preview } = await desk.plan("rename_files", input("d", "a_", "$&"));
  expect(preview.title).toBe("Rename 3 files in d");
  expect(preview.detail).toContain("Rename d/a_2.txt to d/$&2.txt");
  expect(desk.snapshot()).toEqual(before);

  await desk.call("rename_files", input("d", "a_", "$&"));
  expect(fs.readdirSync(desk.at("d"))).toEqual(["$&1.txt", "$&2.txt", "1$&.txt", "b.txt"]);
  await desk.journal.undo("turn");
  expect(desk.snapshot()).toEqual(before);
});
