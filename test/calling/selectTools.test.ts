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

test("a clear fit needs no restating", async () => {
  const aside = vi.fn();
  const embed = async (_, texts) => ({
    wanted: Float32Array.of(0.1, 0.8),
    vectors: texts.map((text) => (text.includes("news") ? Float32Array.of(1, 0) : Float32Array.of(0, 1))),
  });
  const names = await namesFor("what is coming", createRanker({ aside }, embed));
  expect(names[0]).toBe("forecast");
  expect(names).toHaveLength(5);
  expect(aside).not.toHaveBeenCalled();
});
