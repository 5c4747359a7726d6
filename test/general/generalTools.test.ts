import { afterEach, expect, test, vi } from "vitest";
import { generalTools } from "../../src-main/tools/general/generalTools.ts";

const [calculate, currentDate] = generalTools();
const run = async (tool, input) => (await (await tool.plan(input)).run({ signal: new AbortController().signal })).text;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each([
  ["0.1 + 0.2", "0.3"],
  ["2**100", "1267650600228229401496703205376"],
  ["1 / 3 * 3", "1"],
  ["15% of 80", "12"],
  ["80 + 15%", "92"],
  ["17 % 5", "2"],
  ["$1,200.50 × 2", "2401"],
  ["12 x 3", "36"],
  ["max(1,200)", "200"],
  ["round(Math.sqrt(2), 3)", "1.414"],
  ["2 mile to km", "3.218688 km"],
])("%s = %s", async (expression, value) => {
  expect(await run(calculate, { expression })).toBe(`${expression} = ${value}`);
});

test.each([
  ["1 / 0", "no finite result"],
  ["sqrt(-1)", "no finite result"],
  ["price * 2", "price is unknown"],
  ["1,5 + 2", "decimal point"],
  ["2024-03-01 - 2024-01-15", "not on dates"],
  ["", "not arithmetic"],
  ["a = 2", "not arithmetic"],
  ["pi.constructor", "not arithmetic"],
  ['evaluate("1")', "evaluate is unknown"],
])("%j is refused", async (expression, cause) => {
  await expect(run(calculate, { expression })).rejects.toThrow(cause);
});

test("the date is the local one", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  vi.useFakeTimers({ now: new Date("2024-02-29T20:30:00Z"), toFake: ["Date"] });
  expect(await run(currentDate, {})).toBe(
    "Today is Friday, March 1, 2024 (2024-03-01). The time is 05:30 (Asia/Tokyo).",
  );
});
