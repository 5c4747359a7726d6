import type { CallItem } from "../protocol/items.ts";

export type CallFacts = {
  effect: NonNullable<CallItem["effect"]>;
  sensitive?: string;
  reachesNetwork?: boolean;
};

/** What is denied outright never gets this far: a tool refuses a forbidden path while it plans. */
export type Decision = { verdict: "allow" } | { verdict: "ask"; reason: string };

const reasons = {
  write: "This changes your files.",
  send: "This sends data off this machine.",
  unknown: "This tool is not marked as a read, so it may change something.",
};

export function decide(call: CallFacts, conversationHoldsFileContent: boolean): Decision {
  if (call.effect !== "read")
    return { verdict: "ask", reason: `${reasons[call.effect]} ${call.sensitive ?? ""}`.trim() };
  if (call.sensitive) return { verdict: "ask", reason: call.sensitive };
  if (call.reachesNetwork && conversationHoldsFileContent) {
    return {
      verdict: "ask",
      reason: "This server can reach the network, and this conversation holds content of your files.",
    };
  }
  return { verdict: "allow" };
}
