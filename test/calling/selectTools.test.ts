import { expect, test, vi } from "vitest";
import { createRanker } from "../../src-main/calling/createRanker.ts";
import { selectTools } from "../../src-main/calling/selectTools.ts";

const tool = (name, description) => ({ name, description, parameters: { type: "object", properties: {} } });
const tools = [
  ...Array.from({ length: 30 }, (_, index) => tool(`news_${index}`, "Headlines")),
  tool("forecast", "Tomorrow's weather"),
];
const usage = { promptTokens: 9, evaluatedTokens: 7, generatedTokens: 2 };
const namesFor = async (request, ranker) => (await selectTools(request, tools, ranker)).map(({ name }) => name);

test("a request that fits no tool's words is restated by the model, and the cost is counted once", async () => {
  expect(await namesFor("do I need an umbrella", createRanker({}))).not.toContain("forecast");
  const ranker = createRanker({ aside: async () => ({ text: "check the weather", usage }) });
  expect(await namesFor("do I need an umbrella", ranker)).toContain("forecast");
  expect(ranker.addCost(usage)).toEqual({ promptTokens: 9, evaluatedTokens: 14, generatedTokens: 4 });
  expect(ranker.addCost(usage)).toEqual(usage);
});

test("a clear fit needs no restating, and look-alikes leave room for another kind of tool", async () => {
  const aside = vi.fn();
  const embed = async ([, ...texts]) =>
    [[0.7, 0.62], ...texts.map((text) => (text.includes("news") ? [1, 0] : [0, 1]))].map((v) => Float32Array.from(v));
  const names = await namesFor("what is coming", createRanker({ aside }, embed));
  expect(names).toContain("forecast");
  expect(names.length).toBeLessThanOrEqual(8);
  expect(aside).not.toHaveBeenCalled();
});
