import type { CallItem, Item, RecordItem } from "../protocol/items.ts";

/** The result of a call that Stop or a crash cut short. */
export function interruptedCall(call: CallItem): CallItem {
  const result =
    call.status === "running" && call.effect !== "read"
      ? "Interrupted while it was running, so its outcome is unknown. It was not run again."
      : "Interrupted before it had a result. It changed nothing.";
  return { ...call, status: "interrupted", result, progress: undefined };
}

/** What is left to save when a turn ends: whatever of it is still open, marked interrupted, and then its record. */
export function closingItems(
  turn: string,
  items: Item[],
  ending: Pick<RecordItem, "outcome" | "reason" | "usage">,
): Item[] {
  const closed = items.flatMap((item): Item[] => {
    if (item.kind === "step" && item.status === "streaming") return [{ ...item, status: "interrupted" }];
    if (item.kind === "call" && (item.status === "waiting" || item.status === "running"))
      return [interruptedCall(item)];
    return [];
  });
  const started = items.filter((item) => item.kind === "call").filter((call) => call.started);
  const record: RecordItem = {
    kind: "record",
    id: crypto.randomUUID(),
    turn,
    createdAt: Date.now(),
    outcome: ending.outcome,
    reason: ending.reason,
    usage: ending.usage,
    callsRun: started.filter((call) => call.step !== null).length,
    changes: started.filter((call) => call.effect === "write").flatMap(changeOf),
    irreversible: started.filter((call) => call.effect === "send" || call.effect === "unknown").map(titleOf),
    undone: false,
  };
  return [...closed, record];
}

function changeOf(call: CallItem): string[] {
  if (call.changes) return call.changes;
  if (call.status === "ok") return [call.result];
  return call.status === "running" || call.status === "interrupted"
    ? [`May or may not have happened: ${titleOf(call)}.`]
    : [];
}

function titleOf(call: CallItem): string {
  return call.preview?.title ?? call.tool;
}
