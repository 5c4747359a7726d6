import type { CallItem, Item, RecordItem, Usage } from "../protocol/items.ts";

type CallSummary = Pick<CallItem, "tool" | "server" | "arguments" | "result" | "milliseconds"> & {
  status: "ok" | "error" | "denied";
};

export type Timings = { totalMilliseconds: number; firstOutputMilliseconds?: number };

/** The fields of the `done` line. */
export type TurnSummary = Pick<RecordItem, "outcome" | "reason" | "changes" | "irreversible"> & {
  conversation: string | null;
  text: string;
  offered: string[];
  calls: CallSummary[];
  lookups: CallSummary[];
  usage: Usage;
  timings: Timings & { modelMilliseconds: number; toolMilliseconds: number };
};

/** `failure` says why a turn has no record: it could not start. */
export function summarizeTurn(
  conversation: string | null,
  items: Item[],
  timings: Timings,
  failure?: string,
): TurnSummary {
  const steps = items.filter((item) => item.kind === "step");
  const calls = items.filter((item) => item.kind === "call");
  const record = items.find((item) => item.kind === "record");
  const changes = record?.changes ?? [];
  const lastWrite = items.findLastIndex((item) => item.kind === "call" && item.effect === "write" && item.started);
  const spokeAfterWrites = items.slice(lastWrite + 1).some((item) => item.kind === "step" && item.text.trim());
  const paragraphs = [...steps.map((step) => step.text.trim()), spokeAfterWrites ? "" : changes.join("\n")];
  return {
    conversation,
    outcome: record?.outcome ?? "failed",
    reason: record?.reason ?? failure,
    text: paragraphs.filter(Boolean).join("\n\n"),
    offered: steps[0]?.offered ?? [],
    calls: calls.filter((call) => call.step !== null).map(summarizeCall),
    lookups: calls.filter((call) => call.step === null).map(summarizeCall),
    changes,
    irreversible: record?.irreversible ?? [],
    usage: record?.usage ?? { promptTokens: 0, evaluatedTokens: 0, generatedTokens: 0 },
    timings: { ...timings, modelMilliseconds: totalTime(steps), toolMilliseconds: totalTime(calls) },
  };
}

export function summarizeCall({ tool, server, arguments: input, status, result, milliseconds }: CallItem): CallSummary {
  const ending = status === "ok" || status === "denied" ? status : "error";
  return { tool, server, arguments: input, status: ending, result, milliseconds };
}

function totalTime(items: { milliseconds?: number }[]): number {
  return items.reduce((sum, { milliseconds = 0 }) => sum + milliseconds, 0);
}
