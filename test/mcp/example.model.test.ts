import { expect, test } from "vitest";
import { resourcePath } from "../../src-main/platform/resources.ts";
import { configsOf } from "./hostFixture.ts";
import { openStation } from "./stationFixture.ts";

async function openExample() {
  const station = openStation({ modelChoice: { type: "local", path: process.env.DESKHAND_TEST_MODEL } });
  await station.add(configsOf({ example: { command: "node", args: [resourcePath("example-server.mjs")] } })[0]);
  return station;
}

test("one question leads to two parallel calls", async () => {
  const { calls, answer, story } = await (await openExample()).ask("What is the weather in Paris and in Tokyo?");
  const cities = calls.filter(({ step }) => step === calls[0].step).map((call) => call.arguments.city);
  expect(cities, story).toEqual(["Paris", "Tokyo"]);
  expect(answer, story).toMatch(/18.*23/s);
});

test("a required call replaces a guessed answer", async () => {
  const station = await openExample();
  const question = "How many JPY do I get for 7 GBP?";
  const guessed = await station.ask(question, {}, "none");
  expect(guessed.calls).toEqual([]);
  expect(guessed.answer).not.toMatch(/1,?312\.5/);
  const { answer, story } = await station.ask(question, {}, "required");
  expect(answer, story).toMatch(/1,?312\.5/);
});

test("one call's result feeds the next", async () => {
  const request = "Look up the local currency of Sydney. When you have it, convert 40 USD to that currency.";
  const { calls, answer, story } = await (await openExample()).ask(request);
  const converted = calls.findLast(({ tool }) => tool === "convert_currency");
  expect(calls[0].tool, story).toBe("get_local_currency");
  expect(converted?.step, story).not.toBe(calls[0].step);
  expect(converted?.arguments, story).toEqual({ amount: 40, from: "USD", to: "AUD" });
  expect(answer, story).toMatch(/60/);
});
