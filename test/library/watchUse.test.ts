import { once } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { checkModel } from "../../src-main/models/library/checkModel.ts";
import { watchUse } from "../../src-main/models/library/watchUse.ts";
import { scriptedModel } from "../support/scriptedModel.ts";

const minute = 60_000;
const { signal } = new AbortController();
const ask = (model) => model.generate({ messages: [], tools: [], toolChoice: "auto" }, () => {}, signal);

function watch(script, whenQuiet = async () => {}) {
  const inner = { ...scriptedModel(script), unload: vi.fn(async () => {}) };
  return { inner, model: watchUse(inner, whenQuiet) };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a model is unloaded after 15 idle minutes, and never while it works", async () => {
  const slow = Promise.withResolvers();
  const { inner, model } = watch(["one", () => slow.promise]);
  await ask(model);
  await vi.advanceTimersByTimeAsync(14 * minute);
  const reply = ask(model);
  await vi.advanceTimersByTimeAsync(60 * minute);
  slow.resolve("two");
  await reply;
  await vi.advanceTimersByTimeAsync(14 * minute);
  expect(inner.unload).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(minute);
  expect(inner.unload).toHaveBeenCalledOnce();
});

test("work in a pause is aborted before a request reaches the model, and gets the next pause", async () => {
  const signals = [];
  const { model } = watch(["one", () => `aborted: ${signals[0].aborted}`], async (pause) => void signals.push(pause));
  await ask(model);
  await vi.advanceTimersByTimeAsync(minute);
  expect(signals.map(({ aborted }) => aborted)).toEqual([false]);
  expect((await ask(model)).text).toBe("aborted: true");
  await vi.advanceTimersByTimeAsync(minute);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
});

test("a check that was asked for waits for a request, and gives way to the next", async () => {
  const slow = Promise.withResolvers();
  const { inner, model } = watch([() => slow.promise, (_, stop) => once(stop, "abort").then(() => ""), "two"]);
  const first = ask(model);
  const check = model.borrow((stop) => checkModel(inner, stop)).catch((error) => error.message);
  await vi.advanceTimersByTimeAsync(minute);
  expect(inner.requests).toHaveLength(1);
  slow.resolve("one");
  await first;
  await vi.advanceTimersByTimeAsync(0);
  expect((await ask(model)).text).toBe("two");
  expect(await check).toContain("gave way");
});

test("a replaced model finishes its reply before it is unloaded", async () => {
  const slow = Promise.withResolvers();
  const { inner, model } = watch([() => slow.promise]);
  const reply = ask(model);
  await model.retire();
  await vi.advanceTimersByTimeAsync(minute);
  expect(inner.unload).not.toHaveBeenCalled();
  slow.resolve("done");
  await reply;
  await vi.advanceTimersByTimeAsync(minute);
  expect(inner.unload).toHaveBeenCalledOnce();
});

test("the check suggests another model only when calls go wrong", async () => {
  const weather = (city) => [["get_weather", { city }]];
  const right = [weather("Oslo"), [["set_timer", { minutes: 12 }]], weather("Lima"), "Bees fly.", "Trees."];
  expect(await checkModel(scriptedModel(right), signal)).toMatchObject({ passed: 4, total: 4, advice: undefined });
  const wrong = ["Sunny.", [["set_timer", { minutes: 2 }]], weather("Lima"), weather("Bees"), "Trees."];
  expect(await checkModel(scriptedModel(wrong), signal)).toMatchObject({
    passed: 1,
    advice: expect.stringContaining("Qwen3"),
  });
});
