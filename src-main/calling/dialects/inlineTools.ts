import type { Message, ModelCall } from "../../agent/model.ts";
import { spacedJson } from "../grammar/valueRule.ts";

/** Rewrites a conversation as system, user and assistant text in strict alternation, with `toolPrompt` at the top. */
export function inlineTools(messages: Message[], toolPrompt: string, wrapCalls: (list: string) => string): Message[] {
  const plain: Message[] = toolPrompt ? [{ role: "system", text: toolPrompt }] : [];
  const list = (calls: ModelCall[]): string =>
    spacedJson(calls.map((call) => ({ name: call.name, arguments: call.arguments })));
  for (const message of messages) {
    const next: Message =
      message.role === "tool"
        ? { role: "user", text: `<tool_response>\n${message.text}\n</tool_response>` }
        : message.role === "assistant"
          ? {
              role: "assistant",
              text: message.text + (message.calls.length ? wrapCalls(list(message.calls)) : ""),
              calls: [],
            }
          : { ...message };
    const last = plain.at(-1);
    if (last?.role === next.role) last.text += (message.role === "tool" ? "\n" : "\n\n") + next.text;
    else plain.push(next);
  }
  return plain;
}
