import type { CallItem } from "../protocol/items.ts";
import { type GateContext, type GatedCall, gateCall } from "./gateCall.ts";
import type { Gate } from "./turn.ts";

/**
 * Orders the calls of one step. All that can be previewed now are asked about together; they then run in the model's
 * order, neighbouring reads in parallel. A call that depends on an earlier one is planned after that one has run.
 */
export function createGate(context: GateContext): Gate {
  return async (proposed, step) => {
    const calls = proposed.map((call) => gateCall(context, call, step));
    const results: CallItem[] = [];
    for (let remaining = calls; remaining[0]; remaining = calls.slice(results.length)) {
      if (remaining[0].stage() === "unplanned") await planAhead(remaining);
      const firstOther = remaining.findIndex((call) => call.stage() !== "allowed" && call.stage() !== "ended");
      const together = firstOther === -1 ? remaining : remaining.slice(0, Math.max(firstOther, 1));
      results.push(...(await Promise.all(together.map((call) => call.finish()))));
    }
    return results;
  };
}

async function planAhead(calls: GatedCall[]): Promise<void> {
  const mayChangeThings: GatedCall[] = [];
  for (const call of calls) {
    if (call.stage() === "unplanned") await call.plan(mayChangeThings);
    if (call.stage() !== "allowed" && call.stage() !== "ended") mayChangeThings.push(call);
  }
  for (const call of calls) call.ask();
}
