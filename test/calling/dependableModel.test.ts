import fc from "fast-check";
import { expect, test } from "vitest";
import { dependableModel } from "../../src-main/calling/dependableModel.ts";
import { nameTools } from "../../src-main/calling/toolNames.ts";
import { scriptedModel } from "../support/scriptedModel.ts";

const properties = { city: { type: "string" }, days: { type: "integer", maximum: 7 } };
const forecast = {
  name: "weather.forecast",
  description: "Weather forecast",
  parameters: { type: "object", properties, required: ["city"] },
};

async function ask(script, request = {}) {
  const model = scriptedModel(script);
  const whole = {
    messages: [{ role: "user", text: "Weather forecast for Oslo?" }],
    tools: [forecast],
    toolChoice: "auto",
    ...request,
  };
  return {
    ...(await dependableModel(model, {}).generate(whole, () => {}, new AbortController().signal)),
    requests: model.requests,
  };
}

const unsure = (input, confidence) => ({
  calls: [{ id: "1", name: "weather_forecast", arguments: input, confidence: { name: 1, arguments: confidence } }],
});

test("an invalid call goes back to the model, and only the valid one comes out, under its own name", async () => {
  const { calls, requests } = await ask([
    [["weather_forecast", { city: "Oslo", days: 30 }]],
    [["weather_forecast", { city: "Oslo", days: 7, invented: 1 }]],
  ]);
  expect(requests[1].messages.at(-1).text).toMatch(/days must be <= 7/);
  expect(calls).toMatchObject([{ name: "weather.forecast" }]);
  expect(calls[0].arguments).toEqual({ city: "Oslo", days: 7 });
});

test("after three more tries an invalid call is an error", async () => {
  await expect(ask(Array(4).fill([["weather_forecast", {}]]))).rejects.toThrow(/city is missing/);
});

test("a value is dropped only when it is both unsure and not in the conversation", async () => {
  const given = async (...call) => (await ask([unsure(...call)])).calls[0].arguments;
  expect(await given({ city: "Oslo", days: 3 }, { city: 0.3, days: 0.4 })).toEqual({ city: "Oslo" });
  expect(await given({ city: "Kristiania", days: 3 }, { city: 0.99, days: 0.99 })).toEqual({
    city: "Kristiania",
    days: 3,
  });
});

test("with a made-up required value the model answers instead, unless a call is required", async () => {
  const madeUp = unsure({ city: "Lima" }, { city: 0.2 });
  const { calls, text, requests } = await ask([madeUp, "Which city?"]);
  expect([calls, text, requests[1].toolChoice]).toEqual([[], "Which city?", "none"]);
  expect((await ask([madeUp], { toolChoice: "required" })).calls).toHaveLength(1);
});

test("of 500 tools a few are shown, the fitting or pinned one among them", async () => {
  const tools = [
    ...Array.from({ length: 499 }, (_, n) => ({ name: `lamp_${n}`, description: "Dims a lamp", parameters: {} })),
    forecast,
  ];
  const shown = async (request) => (await ask(["."], { tools, ...request })).requests[0].tools.map(({ name }) => name);
  expect(await shown()).toContain("weather_forecast");
  expect((await shown()).length).toBeLessThanOrEqual(8);
  expect(await shown({ toolChoice: { name: "lamp_77" } })).toContain("lamp_77");
});

test("of many tools only the best fits keep their parameters' descriptions; a few tools all do", async () => {
  const parameters = {
    type: "object",
    properties: { description: { type: "string", description: "Long. ".repeat(40) } },
  };
  const lamps = Array.from({ length: 20 }, (_, n) => ({
    name: `lamp_${n}`,
    description: "Dims a lamp. ".repeat(25),
    parameters,
  }));
  const shown = async (tools) => (await ask(["."], { tools })).requests[0].tools;
  const described = (tools) => tools.map((tool) => "description" in tool.parameters.properties.description);
  const [best, ...others] = await shown([...lamps, { ...forecast, parameters }]);
  expect(best.name).toBe("weather_forecast");
  expect(described([best, others.at(-1)])).toEqual([true, false]);
  expect(described(await shown(lamps.slice(0, 8)))).not.toContain(false);
});

test("A4: names are safe, distinct and independent of order", () => {
  const name = fc.oneof(
    fc.constantFrom("查询", "删除", "a.b", "a_b", "search", "x".repeat(80), `${"x".repeat(80)}y`),
    fc.string({ minLength: 1 }),
  );
  const tools = fc.uniqueArray(fc.record({ name, server: fc.constantFrom(null, "one", "二") }), {
    selector: JSON.stringify,
  });
  const property = fc.property(tools, (list) => {
    const named = nameTools(list);
    expect(named.size).toBe(list.length);
    for (const key of named.keys()) expect(key).toMatch(/^[\w-]{1,64}$/);
    expect(nameTools(list.toReversed())).toEqual(named);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
