import type { ModelRequest } from "../../agent/model.ts";
import { spacedJson } from "../grammar/valueRule.ts";

type Prompt = Pick<ModelRequest, "messages" | "tools">;

/**
 * A template lists tools at the top, where a new one has all the examples evaluated again, and is overlooked for them.
 * This moves passing tools into the user's last fixed message, which closes the examples, if there are any.
 */
export function withPassingToolsLate({
  messages,
  tools,
  passingTools = [],
  fixedMessages = 0,
}: Prompt & Pick<ModelRequest, "passingTools" | "fixedMessages">): Prompt {
  const at = messages.slice(0, fixedMessages).findLastIndex(({ role }) => role === "user");
  const closing = messages[at];
  const passing = tools.filter(({ name }) => passingTools.includes(name));
  if (!closing || passing.length === 0) return { messages, tools };
  const text = `${closing.text} You can also call these tools:\n<tools>\n${passing.map(spacedJson).join("\n")}\n</tools>`;
  return { messages: messages.with(at, { ...closing, text }), tools: tools.filter((tool) => !passing.includes(tool)) };
}
