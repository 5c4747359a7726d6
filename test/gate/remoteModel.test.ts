import { expect, test } from "vitest";
import { approve, deny, testWorkstation } from "../support/testWorkstation.ts";

const files = { "diary.txt": "a private thought" };
const readDiary = [["read_file", { path: "diary.txt" }]];

test("file content does not reach a remote model that the user refuses", async () => {
  const { turn, model } = await testWorkstation({ remote: true, files, script: [readDiary, "Never."] });
  const { approvals, record } = await turn("Go", deny);
  expect(approvals).toMatchObject([{ call: null, reason: "This model is not on this machine." }]);
  expect(record).toMatchObject({ outcome: "stopped", reason: expect.stringContaining("chose not to send") });
  expect(JSON.stringify(model.requests)).not.toContain("private thought");
});

test("what the app looks up by itself asks too", async () => {
  const { turn, model } = await testWorkstation({ remote: true, files, script: ["Never."] });
  expect((await turn("What is in diary.txt?", deny)).approvals).toHaveLength(1);
  expect(model.requests).toEqual([]);
});

test("each conversation asks once: not for a first message, but before its history or files go", async () => {
  const script = ["Hello.", readDiary, "Read.", readDiary, "Read again."];
  const { turn, model, invoke } = await testWorkstation({ remote: true, files, script });
  expect((await turn("Hi")).approvals).toHaveLength(0);
  expect((await turn("Go", approve)).approvals).toHaveLength(1);
  expect(JSON.stringify(model.requests.at(-1))).toContain("private thought");
  const { id } = await invoke("conversations.create", {});
  expect((await turn("Go", approve, { conversation: id })).approvals).toHaveLength(1);
});

test("a remote model never reads ahead; a local one does", async () => {
  const prepared = [];
  const open = async (remote) => {
    const workstation = await testWorkstation({ remote, script: ["Hello."] });
    workstation.model.prepare = async () => prepared.push(remote);
    await workstation.turn("Hi");
    await workstation.invoke("turns.prepare", { conversation: workstation.conversation, draft: "unsent" });
  };
  await open(true);
  await open(false);
  await expect.poll(() => prepared, { timeout: 30_000 }).toContain(false);
  expect(prepared).not.toContain(true);
});
