import { hash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Case, Outcome, Result, Side } from "./cases.ts";
import { need, type Options, sidesOf } from "./options.ts";
import type { Rig } from "./sides/withRig.ts";

/** Gives a case's outcome on one side, or nothing to leave it out. */
export type Obtain = (subject: Case, side: Side) => Promise<Outcome | undefined>;

/** Scores each case on each side, one at a time, and records it at once. The sides take turns at going first. */
export async function runCases(cases: Case[], options: Options, folder: string, obtain: Obtain): Promise<Result[]> {
  if (cases.length === 0) throw new Error("No case is left to run. Check --match and --half.");
  const results: Result[] = [];
  for (const [index, subject] of cases.entries()) {
    for (const side of index % 2 ? sidesOf(options).reverse() : sidesOf(options)) {
      const outcome = await obtain(subject, side);
      if (!outcome) continue;
      const { id, category, prompt } = subject;
      const result = { side, id, category, prompt, ...subject.score(outcome), outcome };
      results.push(result);
      appendFileSync(join(folder, "results.jsonl"), `${JSON.stringify(result)}\n`);
      if (options.verbose && result.verdict !== "right") console.log(describeFailure(result));
    }
    if (process.stderr.isTTY) process.stderr.write(`${index + 1} of ${cases.length}\r`);
  }
  return results;
}

/** Runs cases, and keeps the peer's replies. With `reuse`, a kept reply to the same input stands in for a run. */
export function keepingPeerReplies(rig: Rig, options: Options, reuse: boolean): Obtain {
  const folder = join(options.results, "peer");
  const model = need(options, "model");
  const peer = [
    basename(model),
    statSync(model).size,
    options.peerTemplate && readFileSync(options.peerTemplate, "utf8"),
  ];
  mkdirSync(folder, { recursive: true });
  return async (subject, side) => {
    if (side !== "peer" || !subject.peerInput) return subject.run(rig, side);
    const file = join(folder, `${hash("sha256", JSON.stringify([peer, subject.peerInput]))}.json`);
    if (reuse && existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
    const outcome = await subject.run(rig, side);
    writeFileSync(file, JSON.stringify(outcome));
    return outcome;
  };
}

function describeFailure({ side, id, verdict, wrongChange, why, prompt, outcome }: Result): string {
  const calls = outcome.calls.map((call) => `${call.tool}(${JSON.stringify(call.arguments)}) ${call.status ?? ""}`);
  const parts = [`${side} ${id} ${wrongChange ? "WRONG CHANGE" : verdict}`, prompt, why, calls.join(" "), outcome.text];
  return parts.map((part = "") => part.replace(/\s+/g, " ").slice(0, 300)).join(" | ");
}
