import { isDeepStrictEqual } from "node:util";
import type { Message, ModelCall } from "../agent/model.ts";

const sureOfNextCall = 0.7;

/** A model that was told to write only calls goes on after its results: it repeats a call, or picks one that it doubts. */
export function isFiller(call: Omit<ModelCall, "id">, messages: Message[]): boolean {
  const made = messages
    .slice(messages.findLastIndex(({ role }) => role === "user") + 1)
    .flatMap((message) => (message.role === "assistant" ? message.calls : []));
  // Made-up optional values were dropped from the earlier call.
  const isSame = (earlier: ModelCall): boolean =>
    earlier.name === call.name &&
    Object.entries(earlier.arguments).every(([key, value]) => isDeepStrictEqual(value, call.arguments[key]));
  return made.length > 0 && (made.some(isSame) || (call.confidence?.name ?? 1) < sureOfNextCall);
}
