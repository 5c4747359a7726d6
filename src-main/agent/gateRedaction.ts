import type { CallItem } from "../protocol/items.ts";

/** Removes secrets from all that a tool had a hand in, before it is stored, shown or read by the model. */
export function redactCall(call: CallItem, redact: (text: string) => string): CallItem {
  function deeply<Value>(value: Value): Value {
    if (typeof value === "string") return redact(value) as Value;
    if (Array.isArray(value)) return value.map(deeply) as Value;
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(deeply)) as Value;
  }

  return {
    ...call,
    result: redact(call.result),
    changes: deeply(call.changes),
    progress: deeply(call.progress),
    preview: deeply(call.preview),
    display: call.display.map((part) => (part.type === "image" ? part : deeply(part))),
  };
}
