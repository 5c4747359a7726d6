import type { ToolSpec } from "../../agent/model.ts";
import { sequence } from "../grammar/rules.ts";
import { listRule, spacedJson } from "../grammar/valueRule.ts";
import { type Dialect, thinkTags } from "./dialect.ts";
import { inlineTools } from "./inlineTools.ts";
import { jsonCall } from "./jsonCall.ts";

function toolPrompt(tools: ToolSpec[]): string {
  if (tools.length === 0) return "";
  return `To use tools, reply with nothing but this JSON:
{"tool_calls": [{"name": "...", "arguments": {...}}]}
The results come back in <tool_response> tags. When no tool is needed, answer in plain words.

The tools:
${tools.map(spacedJson).join("\n")}`;
}

/** For any instruction model whose own call syntax is unknown, or that has none. An empty list means "no tool". */
export const plainJson: Dialect = {
  name: "plain JSON",
  speaks: () => true,
  opener: '{"tool_calls":',
  calls: (tools, { min, max }) => sequence('{"tool_calls": [', listRule(jsonCall(tools), ", ", min, max), "]}"),
  inline: (messages, { tools }) => inlineTools(messages, toolPrompt(tools), (list) => `{"tool_calls": ${list}}`),
  ...thinkTags,
};
