import type { CallItem } from "../protocol/items.ts";
import type { ProposedCall } from "./turn.ts";

export type Repeats = {
  /** Refuses the calls that could only do again what this turn has done. */
  screen(calls: ProposedCall[]): ProposedCall[];
  record(calls: ProposedCall[], results: CallItem[]): void;
};

function keyOf({ tool, server, arguments: input }: ProposedCall | CallItem): string {
  return JSON.stringify([server, tool, Object.entries(input).sort(([a], [b]) => a.localeCompare(b))]);
}

const refusals = {
  denied: "Not asked again: the user already said no to this.",
  failed: "Not run again: this same call already failed.",
  done: "Not run again: this same call already has its result.",
  twice: "Left out: it repeats a call of the same reply.",
};

/** The model is not shown its repeats, or it would take them as a pattern to go on with. */
export function wasRepeat({ status, result }: CallItem): boolean {
  return status === "error" && Object.values(refusals).includes(result);
}

function refusalFor({ status }: CallItem): string {
  return refusals[status === "denied" ? "denied" : status === "ok" ? "done" : "failed"];
}

function mayHaveChanged({ status, effect, changes }: CallItem): boolean {
  return (status === "ok" && effect !== "read") || changes !== undefined;
}

export function watchRepeats(): Repeats {
  const earlier = new Map<string, CallItem>();
  const latestResults = new Map<string, string>();
  const tried = new Set<string>();
  /** Each call that succeeded, with its result. A turn that goes round in a circle adds none. */
  const outcomes = new Set<string>();
  /** Server calls that only gave their previous result again, with no new outcome in the turn since. */
  const fruitless = new Set<string>();

  function noteSuccess(call: CallItem): void {
    const key = keyOf(call);
    if (!outcomes.has(key + call.result)) fruitless.clear();
    outcomes.add(key + call.result);
    if (call.effect === "unknown" && latestResults.get(key) === call.result) fruitless.add(key);
    latestResults.set(key, call.result);
  }

  return {
    screen(calls) {
      const keys = calls.map(keyOf);
      const isNew = keys.map((key) => !earlier.has(key));
      return calls.map((call, index) => {
        const before = earlier.get(keyOf(call));
        if (keys.indexOf(keyOf(call)) < index) return { ...call, refusal: refusals.twice };
        const followsUntried = keys.slice(0, index).some((key) => !tried.has(key));
        if (fruitless.has(keyOf(call)) && !followsUntried) return { ...call, refusal: refusals.done };
        // A new call before it may be about to change what a read would find.
        const mayDiffer =
          before?.status !== "denied" && before?.effect !== "write" && isNew.slice(0, index).includes(true);
        return before && !mayDiffer ? { ...call, refusal: refusalFor(before) } : call;
      });
    },
    record(calls, results) {
      for (const call of calls) tried.add(keyOf(call));
      for (const result of results) if (result.status === "ok") noteSuccess(result);
      if (results.some(mayHaveChanged)) {
        // After a change, only a denial and a finished file change still stand.
        for (const [key, { status, effect }] of earlier) {
          if (status !== "denied" && !(status === "ok" && effect === "write")) earlier.delete(key);
        }
      }
      const lastChange = results.findLastIndex(mayHaveChanged);
      for (const [index, result] of results.entries()) {
        if (index < lastChange && result.effect === "read") continue;
        // A corrected path gives one call two spellings.
        for (const key of [calls[index] ?? result, result].map(keyOf)) if (!earlier.has(key)) earlier.set(key, result);
      }
    },
  };
}
