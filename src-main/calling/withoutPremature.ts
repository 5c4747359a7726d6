import type { ModelCall } from "../agent/model.ts";

const sureOfArgument = 0.4;

/**
 * A small model writes a call that needs an earlier call's result at once, and guesses the value. Such a call, and those
 * after it, are left for the next step. `informs` tells whether a tool's result can hold such a value.
 */
export function withoutPremature(calls: ModelCall[], informs: (tool: string) => boolean): ModelCall[] {
  const first = calls.findIndex(
    (call, index) =>
      Object.values(call.confidence?.arguments ?? {}).some((probability) => probability < sureOfArgument) &&
      calls.slice(0, index).some(({ name }) => name !== call.name && informs(name)),
  );
  return first < 0 ? calls : calls.slice(0, first);
}
