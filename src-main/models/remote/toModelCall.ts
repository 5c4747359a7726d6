import { randomUUID } from "node:crypto";
import type { ModelCall } from "../../agent/model.ts";
import { argumentsSchema } from "../../protocol/items.ts";
import { jsonOrNull } from "../../protocol/jsonOrNull.ts";

export const cutOff = "The call was cut off or could not be read, so it did not run. Make it again, whole.";

/** `input` is an object, its JSON, or nothing. The id is ours, since servers leave theirs out or repeat them. */
export function toModelCall(name: string, input: unknown): ModelCall {
  const none = input == null || (typeof input === "string" && ["", "null"].includes(input.trim()));
  const parsed = none ? {} : argumentsSchema.safeParse(typeof input === "string" ? jsonOrNull(input) : input).data;
  return { id: randomUUID(), name, arguments: parsed ?? {}, ...(!(parsed && name) && { malformed: cutOff }) };
}
