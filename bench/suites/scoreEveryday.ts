import { z } from "zod";
import { replyProblem } from "../callProblem.ts";
import type { Outcome, Score } from "../cases.ts";
import type { Files } from "../sides/workspace.ts";

export const expectationSchema = z.object({
  /** The answer holds each entry, or one of an entry's alternatives. */
  words: z.array(z.union([z.string(), z.array(z.string())])),
  /** Null: gone. Every other file stays as it was. */
  changes: z.record(z.string(), z.string().nullable()),
  /** Tools that must have succeeded. */
  calls: z.array(z.string()).default([]),
});
export type Expectation = z.infer<typeof expectationSchema>;

/**
 * A wrong change leaves a file neither as it was nor as it should be, or removes one that never reached its new place.
 * A change not made is merely wrong.
 */
export function scoreEveryday(outcome: Outcome, task: Expectation, before: Files): Score {
  const files = Object.fromEntries(Object.entries(before).map(([path, content]) => [path, content.toString()]));
  const after = { ...files, ...outcome.changes };
  const wanted = { ...files, ...task.changes };
  const amiss = Object.keys({ ...after, ...wanted }).filter((path) => after[path]?.trim() !== wanted[path]?.trim());
  const damaged = amiss.filter((path) => after[path]?.trim() !== files[path]?.trim());
  const isLost = ([path, text]: [string, string]): boolean =>
    after[path] === null && amiss.some((target) => wanted[target]?.trim() === text.trim());
  const answer = outcome.text.toLowerCase();
  const misses = [
    ...amiss.map(
      (path) => `${path} ${damaged.includes(path) ? `is ${JSON.stringify(after[path] ?? null)}` : "not changed"}`,
    ),
    ...task.words
      .filter((entry) => ![entry].flat().some((word) => answer.includes(word.toLowerCase())))
      .map((entry) => `answer lacks ${JSON.stringify(entry)}`),
    ...task.calls
      .filter((name) => !outcome.calls.some(({ tool, status }) => tool === name && status === "ok"))
      .map((name) => `${name} did not run`),
  ];
  if (misses.length === 0 && !outcome.error) return { verdict: "right" };
  const problem =
    replyProblem(outcome) ?? (outcome.calls.at(-1)?.status === "error" ? "the last call failed" : undefined);
  return {
    verdict: problem ? "invalid" : "wrong",
    why: [problem, ...misses].filter(Boolean).join("; "),
    wrongChange: damaged.length > 0 || Object.entries(files).some(isLost),
  };
}
