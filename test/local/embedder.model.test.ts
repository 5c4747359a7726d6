import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { rankTools } from "../../src-main/calling/rankTools.ts";
import { openEmbedder } from "../../src-main/models/local/openEmbedder.ts";
import { filesIn, scratchFolder } from "../support/scratchFolder.ts";

const path = process.env.DESKHAND_TEST_EMBEDDER;
const tools = Object.entries({
  parcel_status: "Track a parcel by its tracking number.",
  hot_topics: "获取今日热搜榜单",
  find_recipe: "根据食材查询菜谱",
  book_table: "Reserve a table at a restaurant.",
}).map(([name, description]) => ({ name, description, parameters: {} }));

test.skipIf(!path)("a request finds a tool that is described in another language, and is not stored", async () => {
  const dataFolder = scratchFolder();
  const { embed, close } = openEmbedder({ path, dataFolder });
  onTestFinished(close);
  const bestFor = async (request) => (await rankTools(request, tools, embed))[0].tool.name;
  expect(await bestFor("what can I cook with tofu")).toBe("find_recipe");
  expect(await bestFor("我的快递到哪儿了")).toBe("parcel_status");

  const stored = () => readFileSync(join(dataFolder, Object.keys(filesIn(dataFolder))[0]));
  const before = stored();
  expect(await bestFor("今晚订个四人的位子")).toBe("book_table");
  expect(stored().equals(before)).toBe(true);
});
