import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { itemSchema } from "../../src-main/protocol/items.ts";
import { openWorkstation } from "../../src-main/workstation/openWorkstation.ts";
import { scratchFolder } from "../support/scratchFolder.ts";

// Made by release 0.1.0, and never to be made again: a conversation, and a branch of it whose last turn was cut off.
test("a database of release 0.1.0 opens whole", async () => {
  const dataFolder = scratchFolder({ "deskhand.db": readFileSync(new URL("fixtures/0.1.0.db", import.meta.url)) });
  const { invoke, close } = openWorkstation({ dataFolder });
  onTestFinished(close);
  const { conversations, grants } = await invoke("app.snapshot", {});
  const [branch, original] = conversations;
  expect(conversations).toMatchObject([
    { branchOf: original.id },
    { title: "Add the meeting to plan.md", instructions: "Be brief." },
  ]);
  expect(grants).toEqual([{ path: "/home/user/notes", writable: true }]);

  const itemsOf = async ({ id }) =>
    (await invoke("conversations.open", { conversation: id })).items.map((item) => itemSchema.parse(item));
  const outline = (items) =>
    items.map((item) => item.outcome ?? (item.tool ? `${item.tool} ${item.status}` : item.text));
  const first = [
    "Add the meeting to plan.md",
    "read_file ok",
    "",
    "add_line ok",
    "delete_file denied",
    "我加了会议记录。",
    "completed",
  ];
  const items = await itemsOf(original);
  expect(outline(items)).toEqual([...first, "Thanks", "You are welcome.", "completed"]);
  expect(outline(await itemsOf(branch))).toEqual([...first, "Go on", "", "write_file interrupted", "interrupted"]);

  expect(await invoke("steps.prompt", { step: items.at(-2).id })).toMatch(/Add the meeting.*会议记录.*Thanks/s);
  expect(await invoke("conversations.search", { query: "会议" })).toHaveLength(2);
  expect(await invoke("approvals.history", {})).toMatchObject([{ note: "Keep it" }, { decision: "approve" }]);
  expect(await invoke("web.searchProvider", {})).toEqual({ type: "searxng", url: "https://search.example" });
});
