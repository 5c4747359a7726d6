import type { CallItem } from "../protocol/items.ts";
import type { ProposedCall } from "./turn.ts";

export type Repeats = {
  /** Refuses the calls that could only do again what this turn has done. */
  screen(calls: ProposedCall[]): ProposedCall[];
  record(calls: ProposedCall[], results: CallItem[]): void;
  /** How many steps in a row were nothing but repeats. */
  steps(): number;
};

function keyOf({ tool, server, arguments: input }: ProposedCall | CallItem): string {
  return JSON.stringify([server, tool, Object.entries(input).sort(([a], [b]) => a.localeCompare(b))]);
}

export function watchRepeats(): Repeats {
  const earlier = new Map<string, CallItem>();
  let steps = 0;

  function refusalFor({ status, effect }: CallItem): string {
    if (status === "denied") return "The user already said no to this. Do not ask again.";
    if (status !== "ok") return "This same call already failed. Try something else, or tell the user.";
    return effect === "read" ? "You already have this result, above. Use it." : "This is already done.";
  }

  return {
    steps: () => steps,
    screen(calls) {
      const keys = calls.map(keyOf);
      const isNew = keys.map((key) => !earlier.has(key));
      steps = isNew.includes(true) ? 0 : steps + 1;
      return calls.map((call, index) => {
        const before = earlier.get(keyOf(call));
        if (keys.indexOf(keyOf(call)) < index)
          return { ...call, refusal: "Left out: it repeats a call of the same reply." };
        // A new call before it may be about to change what a read would find.
        const mayDiffer =
          before?.status !== "denied" && before?.effect !== "write" && isNew.slice(0, index).includes(true);
        return before && !mayDiffer ? { ...call, refusal: refusalFor(before) } : call;
      });
    },
    record(calls, results) {
      if (results.some(({ status, effect }) => status === "ok" && effect !== "read")) {
        // After a change, only a denial and a finished file change still stand.
        for (const [key, { status, effect }] of earlier) {
          if (status !== "denied" && !(status === "ok" && effect === "write")) earlier.delete(key);
        }
      }
      const lastChange = results.findLastIndex(({ status, effect }) => status === "ok" && effect !== "read");
      for (const [index, result] of results.entries()) {
        if (index < lastChange && result.effect === "read") continue;
        // A corrected path gives one call two spellings.
        for (const key of [calls[index] ?? result, result].map(keyOf)) if (!earlier.has(key)) earlier.set(key, result);
      }
    },
  };
}
