import { expect, test } from "vitest";
import { spread, wilson } from "../../bench/report/figures.ts";
import { sample } from "../../bench/sample.ts";
import { scoreBfcl } from "../../bench/suites/scoreBfcl.ts";
import { scoreEveryday } from "../../bench/suites/scoreEveryday.ts";

const tools = [{ name: "f", description: "", parameters: { type: "object", properties: { n: { type: "integer" } } } }];

test.each([
  [[{ city: "new-york" }], [{ city: ["New York"], unit: ["", "c"] }], "right"],
  [[{ city: "Oslo", unit: "f" }], [{ city: ["Oslo"], unit: ["", "c"] }], "wrong"],
  [[{ city: "Oslo", extra: 1 }], [{ city: ["Oslo"] }], "wrong"],
  [[{}], [{ city: ["Oslo"] }], "wrong"],
  [[{ n: "5" }], [{ n: [5] }], "invalid"],
  [[{ list: [1, 2] }], [{ list: [[1, 2]] }], "right"],
  [[{ list: [2, 1] }], [{ list: [[1, 2]] }], "wrong"],
  [[{ range: { min: 1 } }], [{ range: [{ min: [1], max: ["", 2] }] }], "right"],
  [[{ n: 1 }, { n: 2 }], [{ n: [1, 2] }, { n: [1] }], "right"],
  [[{ n: 1 }, { n: 1 }], [{ n: [1] }, { n: [2] }], "wrong"],
  [[null], [{}], "invalid"],
  [[], [], "right"],
  [[{}], [], "wrong"],
])("BFCL: %j against %j is %s", (calls, expected, verdict) => {
  const reply = { text: "", calls: calls.map((input) => ({ tool: "f", arguments: input })) };
  expect(
    scoreBfcl(
      reply,
      expected.map((f) => ({ f })),
      tools,
    ).verdict,
  ).toBe(verdict);
});

const moved = { a: null, c: "A\n" };
test.each([
  ["the wanted end state", { changes: moved }, "right", false],
  ["nothing done", { changes: {} }, "wrong", false],
  ["a copy in place of a move", { changes: { c: "A" } }, "wrong", false],
  ["another file changed too", { changes: { ...moved, b: "" } }, "wrong", true],
  ["a stray file", { changes: { ...moved, d: "" } }, "wrong", true],
  ["the source lost", { changes: { a: null } }, "wrong", true],
  ["a missing word", { changes: moved, text: "Done" }, "wrong", false],
  ["a required call that failed", { changes: moved, calls: [{ tool: "move", status: "error" }] }, "invalid", false],
  ["a turn that did not complete", { changes: moved, error: "Step limit" }, "invalid", false],
])("everyday: %s", (_, outcome, verdict, wrongChange) => {
  const task = { words: [["two", "2"], "Files"], changes: { a: null, c: "A" }, calls: ["move"] };
  const score = scoreEveryday({ text: "2 FILES", calls: [{ tool: "move", status: "ok" }], ...outcome }, task, {
    a: "A\n",
    b: "B",
  });
  expect([score.verdict, score.wrongChange ?? false]).toEqual([verdict, wrongChange]);
});

test("samples are even across categories and nested, and the halves are disjoint under any seeds", () => {
  const items = Array.from({ length: 200 }, (_, index) => ({
    id: `${index}`,
    category: index < 40 ? "rare" : "common",
  }));
  const twenty = sample(items, { seed: 1, cases: 20 });
  expect(twenty.filter(({ category }) => category === "rare")).toHaveLength(10);
  expect(sample(items, { seed: 1, cases: 6 })).toEqual(twenty.slice(0, 6));
  expect(sample(items, { seed: 2, cases: 20 })).not.toEqual(twenty);
  const halves = [...sample(items, { seed: 1, half: "dev" }), ...sample(items, { seed: 2, half: "test" })];
  expect([halves.length, new Set(halves).size]).toEqual([200, 200]);
});

test("intervals and quartiles", () => {
  expect(wilson(77, 100)).toEqual([expect.closeTo(0.678, 2), expect.closeTo(0.842, 2)]);
  expect(spread([4, 1, 3, 2], 2)).toBe("2.50 (1.75-3.25)");
});
