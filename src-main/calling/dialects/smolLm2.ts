import type { Message, ToolSpec } from "../../agent/model.ts";
import { sequence } from "../grammar/rules.ts";
import { listRule, spacedJson } from "../grammar/valueRule.ts";
import type { Dialect } from "./dialect.ts";
import { inlineTools } from "./inlineTools.ts";
import { jsonCall } from "./jsonCall.ts";

// The wording that the model was trained on, from its model card (HuggingFaceTB/SmolLM2-1.7B-Instruct, Apache-2.0).
const task = `You are an expert in composing functions. You are given a question and a set of possible functions. 
Based on the question, you will need to make one or more function/tool calls to achieve the purpose. 
If none of the functions can be used, point it out and refuse to answer. 
If the given question lacks the parameters required by the function, also point it out.`;
const format = `The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>`;

const afterResults =
  "If my question needs a different function next, call it. Otherwise answer it in plain words from this response.";

function toolPrompt(tools: ToolSpec[], demonstrated: string[]): string {
  if (tools.length === 0) return "";
  const list = (specs: unknown[]): string =>
    `You have access to the following tools:\n<tools>${spacedJson(specs)}</tools>`;
  if (demonstrated.length === 0)
    return [task, list(tools.map((tool) => ({ type: "function", function: tool }))), format].join("\n\n");
  // Examples teach the format better than these instructions, which also forbid the plain answers among them.
  const undescribed = (parameters: unknown): unknown =>
    JSON.parse(JSON.stringify(parameters, (key, part) => (key === "description" ? undefined : part)));
  return list(
    tools.map((tool) =>
      demonstrated.includes(tool.name) ? { ...tool, parameters: undescribed(tool.parameters) } : tool,
    ),
  );
}

export const smolLm2: Dialect = {
  name: "SmolLM2",
  speaks: (template) => template.includes("named SmolLM") && !template.includes("tool_call"),
  opener: "<tool_call>",
  calls: (tools, { min, max }) => sequence("<tool_call>[", listRule(jsonCall(tools), ", ", min, max), "]</tool_call>"),
  inline(messages, tools, demonstrated) {
    const plain = inlineTools(messages, toolPrompt(tools, demonstrated), (list) => `<tool_call>${list}</tool_call>`);
    // The model was trained on single exchanges. Left to itself, it answers a result by making the same call again.
    const nudged = (message: Message): Message =>
      message.role === "user" && message.text.endsWith("</tool_response>")
        ? { ...message, text: `${message.text}\n${afterResults}` }
        : message;
    return demonstrated.length > 0 ? plain : plain.map(nudged);
  },
};
