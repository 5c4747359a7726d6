import type { Message, ModelCall, ToolSpec } from "../agent/model.ts";
import { wordsOf } from "./words.ts";

/** A value counts as made up when the model gave some part of it less than this probability. */
const sure = { optional: 0.95, required: 0.6 };
/** A longer value is something that the model was asked to compose. */
const maxFactWords = 6;

/**
 * A small model fills in what nobody told it. Such a value is not in the conversation, and the model hesitated over it.
 * Made-up optional values are dropped. With a made-up required value there is no call: the model should ask instead.
 */
export function withoutMadeUp(call: ModelCall, tool: ToolSpec | undefined, messages: Message[]): ModelCall | undefined {
  const required = (tool?.parameters.required ?? []) as string[];
  const known = new Set(wordsOf(messages.map(({ text }) => text).join("\n")));
  const madeUp = Object.entries(call.arguments)
    .filter(([name, value]) => {
      const isRequired = required.includes(name);
      if ((call.confidence?.arguments[name] ?? 1) >= (isRequired ? sure.required : sure.optional)) return false;
      const words = wordsOf(typeof value === "boolean" ? name : JSON.stringify(value));
      const unknown = words.filter((word) => !known.has(word));
      if (isRequired && (typeof value === "boolean" || words.length > maxFactWords)) return false;
      return words.length === 0 ? !isRequired : unknown.length > words.length / 2;
    })
    .map(([name]) => name);
  if (madeUp.some((name) => required.includes(name))) return undefined;
  return {
    ...call,
    arguments: Object.fromEntries(Object.entries(call.arguments).filter(([name]) => !madeUp.includes(name))),
  };
}
