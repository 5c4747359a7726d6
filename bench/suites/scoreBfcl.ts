import type { ToolSpec } from "../../src-main/agent/model.ts";
import { callProblem, replyProblem } from "../callProblem.ts";
import type { Call, Reply, Score } from "../cases.ts";
import type { ExpectedCall } from "./loadBfcl.ts";

/** By the leaderboard's rules. A reply that fails them is "invalid" if a tool could not even be given it. */
export function scoreBfcl(reply: Reply, expected: ExpectedCall[], tools: ToolSpec[]): Score {
  if (!reply.error && pairUp(reply.calls, expected)) return { verdict: "right" };
  const problem = replyProblem(reply) ?? reply.calls.map((call) => callProblem(call, tools)).find(Boolean);
  if (problem) return { verdict: "invalid", why: problem };
  return { verdict: "wrong", why: `expected ${expected.length > 0 ? JSON.stringify(expected) : "no call"}` };
}

/** The order is free, and a call can fit several expected ones, so every pairing is tried. */
function pairUp(calls: Call[], expected: ExpectedCall[]): boolean {
  const [call, ...rest] = calls;
  if (!call || calls.length !== expected.length) return calls.length === expected.length;
  return expected.some(
    (one, at) =>
      Object.hasOwn(one, call.tool) && fits(call.arguments, one[call.tool]) && pairUp(rest, expected.toSpliced(at, 1)),
  );
}

function fits(value: unknown, wanted: unknown): boolean {
  if (typeof wanted === "string") return typeof value === "string" && plain(value) === plain(wanted);
  if (Array.isArray(wanted)) {
    return Array.isArray(value) && value.length === wanted.length && wanted.every((item, at) => fits(value[at], item));
  }
  if (!isObject(wanted) || !isObject(value)) return value === wanted;
  return Object.keys({ ...wanted, ...value }).every((key) => {
    const acceptable = key in wanted ? [wanted[key]].flat() : [];
    return key in value ? acceptable.some((one) => fits(value[key], one)) : acceptable.includes("");
  });
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[ ,./\-_*^]/g, "")
    .replaceAll("'", '"');
}
