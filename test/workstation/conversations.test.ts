import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, scratchFolder } from "../support/scratchFolder.ts";
import { approve, testWorkstation } from "../support/testWorkstation.ts";

const replace = (content) => [["replace_file", { path: "a.txt", content }]];

test("a conversation is whole after a restart, and can be found, inspected, exported and undone", async () => {
  const first = await testWorkstation({ files: { "a.txt": "old" }, script: [replace("```\nnew"), "改好了天气。"] });
  const { conversation, folder, dataFolder } = first;
  const { items } = await first.turn("  Change\nit  ", approve);
  await first.close();

  const { invoke } = await testWorkstation({ dataFolder });
  expect(await invoke("conversations.open", { conversation })).toMatchObject({
    conversation: { title: "Change it" },
    items,
  });
  expect(await invoke("conversations.search", { query: "天气" })).toMatchObject([
    { conversation: { id: conversation } },
  ]);
  const step = items.findLast((item) => item.kind === "step").id;
  expect(await invoke("steps.prompt", { step })).toBe(JSON.stringify(first.model.requests.at(-1).messages));
  expect(JSON.parse(await invoke("conversations.export", { conversation, format: "json" })).items).toEqual(items);
  expect(await invoke("conversations.export", { conversation, format: "markdown" })).toMatch(
    /^# Change it.*````\nreplace_file.*改好了/s,
  );

  expect((await invoke("turns.undo", { conversation })).conflicts).toEqual([]);
  expect(filesIn(folder)).toEqual({ "a.txt": "old" });
  expect((await invoke("conversations.open", { conversation })).items.at(-1).undone).toBe(true);
  await expect(invoke("turns.undo", { conversation })).rejects.toThrow(/no file changes left/);
});

test("undo leaves a file that has changed since, until it is forced", async () => {
  const { turn, invoke, conversation, folder } = await testWorkstation({
    files: { "a.txt": "old" },
    script: [replace("new"), "Done.", "Hello."],
  });
  await turn("Go", approve);
  await turn("Hi");
  writeFileSync(join(folder, "a.txt"), "mine");
  expect((await invoke("turns.undo", { conversation })).conflicts).toHaveLength(1);
  expect(filesIn(folder)).toEqual({ "a.txt": "mine" });
  await invoke("turns.undo", { conversation, force: true });
  expect(filesIn(folder)).toEqual({ "a.txt": "old" });
});

test("a branch keeps the earlier turns and their undo; deleting the last holder leaves no trace", async () => {
  const script = [replace("new"), "Done.", "Second answer."];
  const { turn, invoke, conversation, dataFolder } = await testWorkstation({
    files: { "a.txt": "zanzibarquokka" },
    script,
  });
  const first = await turn("Change a.txt, wombat", approve);
  const second = await turn("And then?");
  const branch = await invoke("conversations.branch", { conversation, turn: second.turn });
  expect(branch.branchOf).toBe(conversation);
  await invoke("conversations.delete", { conversation });

  expect((await invoke("conversations.open", { conversation: branch.id })).items).toEqual(first.items);
  expect(await invoke("steps.prompt", { step: first.calls[0].step })).toContain("wombat");
  expect(Object.values(filesIn(join(dataFolder, "undo")))).toContain("zanzibarquokka");
  await invoke("conversations.delete", { conversation: branch.id });
  expect(Object.values(filesIn(dataFolder)).join()).not.toMatch(/quokka|wombat/);
});

test("a second workstation leaves a live turn alone, and cannot start, undo or delete under it", async () => {
  const { turn, dataFolder, conversation } = await testWorkstation({
    script: [[["write_file", { path: "a.txt", content: "" }]], "Done."],
  });
  const { record } = await turn("Go", async () => {
    const { invoke } = await testWorkstation({ dataFolder });
    expect((await invoke("conversations.open", { conversation })).items.at(-1).status).toBe("waiting");
    for (const command of ["turns.start", "turns.undo", "conversations.delete"]) {
      await expect(invoke(command, { conversation, text: "Again" })).rejects.toThrow(/has a turn running/);
    }
    return approve();
  });
  expect(record.changes).toEqual(["Created a.txt."]);
});

test("a failed model gives a failed record, and the conversation goes on", async () => {
  const { turn } = await testWorkstation({ script: [() => Promise.reject(new Error("Out of memory.")), "Hello."] });
  expect((await turn("Hi")).record).toMatchObject({ outcome: "failed", reason: "Out of memory." });
  expect((await turn("Hi")).record.outcome).toBe("completed");
});

test("a folder that is switched off has no file tools, and never becomes writable through an outer grant", async () => {
  const script = [
    [
      ["write_file", { path: "inner/b.txt", content: "" }],
      ["write_file", { path: "b.txt", content: "" }],
    ],
    "Done.",
  ];
  const { turn, invoke, conversation, folder } = await testWorkstation({ files: { "inner/a.txt": "" }, script });
  const inner = join(folder, "inner");
  await invoke("grants.add", { path: inner, writable: false });
  await invoke("conversations.update", { conversation, changes: { foldersOff: [inner] } });
  expect((await turn("Go", approve)).statuses).toEqual(["error", "ok"]);
  await invoke("conversations.update", { conversation, changes: { foldersOff: [inner, folder] } });
  expect((await invoke("tools.list", { conversation })).map(({ name }) => name)).not.toContain("read_file");
});

test("bad input is refused in words", async () => {
  const { invoke, conversation } = await testWorkstation({ files: { "notes/plan.md": "", "explanation.md": "" } });
  await expect(invoke("turns.start", { conversation, text: "" })).rejects.toThrow("The message is empty.");
  await expect(invoke("turns.start", { conversation: "nope", text: "Hi" })).rejects.toThrow(/no conversation "nope"/);
  await expect(invoke("grants.add", { path: join(scratchFolder(), "gone"), writable: true })).rejects.toThrow(
    /no such folder/,
  );
  expect(await invoke("files.suggest", { query: "PLAN" })).toEqual(["notes/plan.md", "explanation.md"]);
});
