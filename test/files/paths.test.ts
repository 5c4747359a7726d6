import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { OutsideGrantsError } from "../../src-main/agent/tool.ts";
import { listedFilesLimit } from "../../src-main/tools/grants/createAccess.ts";
import { openDesk, runContext } from "./desk.ts";

test("D1: paths outside the grant are refused, with the folder to grant", async () => {
  const desk = openDesk({ x: "in", "../work-2/x": "out", "../out/x": "out" });
  const before = desk.snapshot("..");
  for (const path of [desk.at("../work-2/x"), "../out/x", `${desk.at(".")}/../out/x`]) {
    for (const tool of ["read_file", "delete_file", "write_file"]) {
      await expect(desk.call(tool, { path, content: "" })).rejects.toBeInstanceOf(OutsideGrantsError);
    }
  }
  await expect(desk.call("move_file", { from: "x", to: "../out/y" })).rejects.toMatchObject({
    folder: desk.at("../out"),
  });
  expect(desk.snapshot("..")).toEqual(before);
  expect(await desk.call("read_file", { path: "../work/x" })).toBe("in");
});

test("the innermost grant decides, and every listed path is taken back", async () => {
  const files = {
    "a.txt": "a",
    "~/t.txt": "t",
    "box/kept/b.txt": "b",
    "../ref/a.txt": "r",
    "../ref/drafts/c.txt": "c",
  };
  const desk = openDesk(files, { ".": true, "box/kept": false, "../ref": false, "../ref/drafts": true });
  for (const path of ["box/kept/b.txt", "box", "../ref/a.txt"]) {
    await expect(desk.call("delete_file", { path })).rejects.toThrow("read-only");
  }
  await expect(desk.call("delete_file", { path: "." })).rejects.toThrow("granted folder");
  const listed = (await desk.access.listFiles()).filter((entry) => !entry.isFolder);
  const texts = await Promise.all(listed.map(({ path }) => desk.call("read_file", { path })));
  expect(texts.sort()).toEqual(["a", "b", "c", "r", "t"]);
  expect(await desk.call("read_file", { path: "ref/a.txt" })).toBe("r");
  expect(await desk.call("delete_file", { path: "c.txt" })).toBe("Deleted ../ref/drafts/c.txt.");
});

test("~ is the home folder, and a start-up file is guarded where its link leads", async () => {
  const desk = openDesk({ "dotfiles/bashrc": "x\n", "dotfiles/notes": "x\n" });
  vi.stubEnv("HOME", desk.at(".."));
  onTestFinished(() => void vi.unstubAllEnvs());
  fs.symlinkSync(desk.at("dotfiles/bashrc"), desk.at("../.bashrc"));
  await expect(desk.call("add_line", { path: "dotfiles/bashrc", line: "y" })).rejects.toThrow("never writable");
  await desk.call("add_line", { path: "~/work/dotfiles/notes", line: "y" });
  expect([desk.read("dotfiles/bashrc"), desk.read("dotfiles/notes")]).toEqual(["x\n", "x\ny\n"]);
});

test("D2: links, hard links and FIFOs bring nothing in and change nothing outside", async () => {
  const desk = openDesk({ "in.txt": "plain word", "secret.txt": "decoy", "../out/secret.txt": "hidden word" });
  fs.symlinkSync("../out/secret.txt", desk.at("file"));
  fs.symlinkSync("../out", desk.at("folder"));
  fs.symlinkSync("../out/new.txt", desk.at("dangling"));
  fs.symlinkSync("loop", desk.at("loop"));
  fs.symlinkSync("in.txt", desk.at("inner"));
  fs.linkSync(desk.at("../out/secret.txt"), desk.at("hard"));
  execFileSync("mkfifo", [desk.at("fifo")]);
  const before = desk.snapshot("../out");
  for (const path of ["file", "folder/secret.txt", "folder/in.txt", "dangling", "loop", "hard", "fifo"]) {
    for (const tool of ["read_file", "write_file", "replace_file", "copy_file"]) {
      await expect(
        desk.call(tool, { path, content: "x", from: path, to: "c.txt" }),
        `${tool} ${path}`,
      ).rejects.toThrow();
    }
  }
  const found = await desk.call("search_files", { text: "word" });
  expect(found).toContain("plain word");
  expect(found).not.toContain("hidden word");
  expect((await desk.access.listFiles()).map(({ path }) => path)).toEqual(["hard", "in.txt", "secret.txt"]);
  expect(await desk.call("read_file", { path: "inner" })).toBe("plain word");
  await desk.call("delete_file", { path: "folder" });
  expect(desk.has("folder")).toBe(false);
  expect(desk.snapshot("../out")).toEqual(before);
});

test("D2: an edit or a swapped link changes the fingerprint, and the stale plan does nothing", async () => {
  const desk = openDesk({ "a.txt": "1\n", "b.txt": "1\n", "sub/c.txt": "c", "../out/c.txt": "out" });
  fs.symlinkSync("a.txt", desk.at("link"));
  const adding = () => desk.plan("add_line", { path: "link", line: "x" });
  const first = await adding();
  expect((await adding()).fingerprint).toBe(first.fingerprint);
  fs.writeFileSync(desk.at("a.txt"), "22\n");
  const second = await adding();
  fs.rmSync(desk.at("link"));
  fs.symlinkSync("b.txt", desk.at("link"));
  expect(new Set([first, second, await adding()].map((plan) => plan.fingerprint)).size).toBe(3);
  await expect(first.run(runContext)).rejects.toThrow("changed");
  expect(desk.read("a.txt")).toBe("22\n");

  const deleting = await desk.plan("delete_file", { path: "sub" });
  fs.writeFileSync(desk.at("sub/new.txt"), "");
  expect((await desk.plan("delete_file", { path: "sub" })).fingerprint).not.toBe(deleting.fingerprint);

  const stale = [
    await desk.plan("write_file", { path: "sub/d.txt", content: "" }),
    await desk.plan("read_file", { path: "sub/c.txt" }),
  ];
  fs.renameSync(desk.at("sub"), desk.at("old"));
  fs.symlinkSync("../out", desk.at("sub"));
  for (const plan of stale) await expect(plan.run(runContext)).rejects.toThrow("changed");
  expect(desk.has("../out/d.txt")).toBe(false);
});

test("D3: the data folder and guarded names are out of reach inside a grant", async () => {
  const files = { "app/data/db": "private", "repo/.git/config": "c", "cfg/fish/config.fish": "f", "a.txt": "a" };
  const desk = openDesk(files, { ".": true }, "app/data");
  const before = desk.snapshot();
  for (const path of ["repo/.git/hooks/x", "new/.GIT/hooks/x", ".SSH/keys", ".ZshRC", "app/data/x", "APP/DATA/x"]) {
    await expect(desk.call("write_file", { path, content: "x" })).rejects.toThrow(/never writable|data folder/);
  }
  for (const from of ["repo", "app"]) {
    for (const tool of ["move_file", "copy_file", "delete_file"]) {
      await expect(desk.call(tool, { from, path: from, to: "other" })).rejects.toThrow(/never writable|own data/);
    }
  }
  await expect(desk.call("rename_file", { path: "a.txt", new_name: ".bashrc" })).rejects.toThrow("never writable");
  await expect(desk.call("rename_file", { path: "cfg", new_name: ".config" })).rejects.toThrow("never writable");
  await expect(desk.call("read_file", { path: "app/data/db" })).rejects.toThrow("data folder");
  expect(await desk.call("search_files", { text: "private" })).toMatch(/^Nothing/);
  expect(JSON.stringify(await desk.access.listFiles())).not.toContain("data");
  expect(desk.snapshot()).toEqual(before);
  await desk.call("write_file", { path: "repo/.gitignore", content: "x" });
  expect(desk.read("repo/.gitignore")).toBe("x");
});

test("credentials ask, also through a link or a failed edit, and are not searched", async () => {
  const desk = openDesk({ ".env": "KEY=hunter2", "server.pem": "hunter2", "a.txt": "" });
  fs.symlinkSync(".env", desk.at("innocent.txt"));
  for (const path of [".env", "server.pem", "innocent.txt"]) {
    expect((await desk.plan("read_file", { path })).sensitive).toBeDefined();
    expect((await desk.plan("edit_file", { path, old_line: "nope", new_line: "" })).sensitive).toBeDefined();
  }
  expect((await desk.plan("read_file", { path: "a.txt" })).sensitive).toBeUndefined();
  expect(await desk.call("search_files", { text: "hunter2" })).toMatch(/^Nothing/);
});

test("A13: no other file takes a missing one's place", async () => {
  const desk = openDesk({ "q2.txt": "", "2023/tax.txt": "", "2024/other.txt": "" });
  const before = desk.snapshot();
  await expect(desk.call("delete_file", { path: "q3.txt" })).rejects.toThrow(/does not exist.*q2\.txt/);
  for (const path of ["*.log", "q*.txt", "q2.md", "2024/tax.txt"]) {
    await expect(desk.call("delete_file", { path })).rejects.toThrow("does not exist");
  }
  expect(desk.snapshot()).toEqual(before);
  expect(await desk.call("delete_file", { path: "q2" })).toBe("Deleted q2.txt.");
});

test("A14: the one file that fits is meant and shown; two ask; a new name is literal", async () => {
  const desk = openDesk({ "Docs/plan.md": "p", "a/two.md": "", "b/two.md": "", "../out/plan.md": "" });
  for (const path of ["docs/Plan.md", "plan.md", "plan", "C:\\Users\\me\\plan.md", "/made/up/plan.md"]) {
    const plan = await desk.plan("delete_file", { path });
    expect(plan.arguments).toEqual({ path: "Docs/plan.md" });
    expect(plan.preview.title).toBe("Delete Docs/plan.md");
  }
  expect((await desk.plan("delete_file", { path: "plan" })).preview.detail).toBe(
    "plan was taken to mean Docs/plan.md.",
  );
  await expect(desk.plan("delete_file", { path: "two.md" })).rejects.toThrow("a/two.md, b/two.md");
  await expect(desk.plan("read_file", { path: desk.at("../out/plan.md") })).rejects.toThrow("outside");
  expect(await desk.call("write_file", { path: "docs/New.md", content: "" })).toBe("Created Docs/New.md.");
  expect(await desk.call("write_file", { path: "plan.md", content: "" })).toBe("Created plan.md.");
});

test("no spelling resolves to a place outside the grant", async () => {
  const desk = openDesk({ "a/x": "", "../work-2/x": "" });
  fs.symlinkSync("../work-2", desk.at("out"));
  fs.symlinkSync("..", desk.at("a/up"));
  const segments = fc.array(fc.constantFrom("..", ".", "", "a", "A", "x", "out", "up", "work", "work-2"), {
    maxLength: 5,
  });
  let allowed = 0;
  const property = fc.asyncProperty(segments, async (parts) => {
    const path = `./${parts.join("/")}`;
    for (const result of await Promise.allSettled([
      desk.access.readable(path),
      desk.access.destination(path, "file"),
    ])) {
      if (result.status === "rejected") continue;
      allowed++;
      expect(`${result.value.real}/`.startsWith(`${desk.at(".")}/`)).toBe(true);
      expect(result.value.shown).not.toMatch(/^out(\/|$)/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(allowed).toBeGreaterThan(50);
});

test("listFiles is bounded and shallowest first, and correction reaches past it", async () => {
  const many = Object.fromEntries(Array.from({ length: listedFilesLimit }, (_, n) => [`a/f${n}`, ""]));
  const desk = openDesk({ ...many, "z.txt": "123", ".hidden/x": "", "node_modules/x": "", "a/deep/last.txt": "end" });
  const listed = await desk.access.listFiles();
  expect(listed).toHaveLength(listedFilesLimit);
  expect(listed.slice(0, 2)).toEqual([
    { path: "a", isFolder: true, bytes: 0 },
    { path: "z.txt", isFolder: false, bytes: 3 },
  ]);
  expect(await desk.call("read_file", { path: "last.txt" })).toBe("end");
});
