import { expect, test } from "vitest";
import { watchRepeats } from "../../src-main/agent/repeats.ts";

/** Plays steps of server calls, each written "tool" or "tool=result", and returns the first step with a refusal. */
function firstRefused(script) {
  const repeats = watchRepeats();
  return script.split(" ").findIndex((step) => {
    const written = step.split(",").map((call) => call.split("="));
    const calls = repeats.screen(written.map(([tool]) => ({ tool, server: "s", arguments: {} })));
    const resultOf = (at) => ({ status: written[at][1] === "error" ? "error" : "ok", result: written[at][1] ?? "" });
    repeats.record(
      calls,
      calls.map((call, at) => ({ ...call, effect: "unknown", ...resultOf(at) })),
    );
    return calls.some(({ refusal }) => refusal);
  });
}

test.each([
  ["other calls", "typeA enter typeB enter typeC enter"],
  ["a look that finds something new", "down look=1 down look=2 down look=3 down"],
  ["a new call in the same reply", "typeA,enter typeB,enter typeC,enter"],
])("a server call with a constant reply runs again after %s", (_, script) => {
  expect(firstRefused(script)).toBe(-1);
});

test.each([
  ["three calls", "a b c a b c a", 6],
  ["a look that has stopped changing", "down look=1 down look=2 down look=2 down", 6],
  ["results that come round again", "a b=on a b=off a b=on a", 6],
  ["new calls that fail", "a b a c=error b d=error a", 6],
])("A10: a circle of %s is stopped", (_, script, step) => {
  expect(firstRefused(script)).toBe(step);
});
