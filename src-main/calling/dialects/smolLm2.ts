import { okWord } from "../../agent/contextBudget.ts";
import type { Message, ToolSpec } from "../../agent/model.ts";
import { sequence } from "../grammar/rules.ts";
import { listRule, spacedJson } from "../grammar/valueRule.ts";
import type { Shape } from "../shape.ts";
import type { Dialect, InlineSetting } from "./dialect.ts";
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
// The format follows the tools, so it is read again with each new set. The grammar keeps the form anyway.
const shortFormat = `If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
... (more tool calls as required)
]</tool_call>`;

const answerCue = "Answer:";

/** The model was trained on single exchanges. Without examples, it must be told what a result is and what to do with it. */
function withResultsExplained(messages: Message[], answersNext: boolean): Message[] {
  let request = "";
  return messages.map((message, index): Message => {
    const next = messages[index + 1];
    if (message.role === "user") request = message.text.slice(-500).toWellFormed();
    if (message.role === "assistant" && message.calls.length === 0 && messages[index - 1]?.role === "tool") {
      return { ...message, text: `${answerCue} ${message.text}` };
    }
    if (message.role !== "tool") return message;
    const answers = next ? next.role === "assistant" && next.calls.length === 0 : answersNext;
    const onward = message.failed
      ? `Call ${message.name} again, with arguments that mend this error.`
      : "Call the function that is still needed for it, if any.";
    const order = answers ? "Answer it from the result, in plain words." : onward;
    const ending = next?.role === "tool" ? "" : `\n\nMy request was: ${request}\n${order}`;
    return {
      role: "user",
      text: `${message.name} ${message.failed ? "failed:" : "is done. Its result:"}\n${message.text}${ending}`,
    };
  });
}

/** After a longer result, or one of a kind that it has no example of, the model has lost sight of what was asked. */
function withRequestRepeated(messages: Message[], demonstrated: string[]): Message[] {
  let request = "";
  return messages.map((message, index) => {
    if (message.role === "user") request = (message.text.split("\nRequest: ").at(-1) ?? "").slice(-500).toWellFormed();
    // The tags around a result would take a dozen times as long to read as this one.
    if (message.role === "tool" && message.text === okWord) return { role: "user", text: okWord };
    const isLast = message.role === "tool" && messages[index + 1]?.role !== "tool";
    return isLast && message.text.length > (demonstrated.includes(message.name) ? 100 : 2)
      ? { ...message, text: `${message.text}\n\nRequest: ${request}` }
      : message;
  });
}

/** For single calls the model reads this as well as JSON Schema, in fewer tokens. */
function flattened({ name, description, parameters }: ToolSpec): unknown {
  const { properties = {}, required = [] } = parameters as Shape;
  const entries = Object.entries(properties).map(([key, { description, type = "any", ...rest }]) => [
    key,
    { description, type: required.includes(key) ? type : `${type}, optional`, ...rest },
  ]);
  return { name, description, parameters: Object.fromEntries(entries) };
}

function toolPrompt({ tools, demonstrated, isKept }: InlineSetting): string {
  if (tools.length === 0) return "";
  const list = (specs: unknown[]): string =>
    `You have access to the following tools:\n<tools>${spacedJson(specs)}</tools>`;
  if (!isKept) return [task, list(tools.map(flattened)), shortFormat].join("\n\n");
  if (demonstrated.length === 0)
    return [task, list(tools.map((tool) => ({ type: "function", function: tool }))), format].join("\n\n");
  // Examples teach the format better than these instructions, which also forbid the plain answers among them.
  // Each token of the fixed prompt slows every later one, so where an example shows the parameters their names will do.
  const withNamesOnly = (tool: ToolSpec): unknown => ({
    ...tool,
    parameters: Object.keys(tool.parameters.properties ?? {}),
  });
  return list(tools.map((tool) => (demonstrated.includes(tool.name) ? withNamesOnly(tool) : flattened(tool))));
}

export const smolLm2: Dialect = {
  name: "SmolLM2",
  speaks: (template) => template.includes("named SmolLM") && !template.includes("tool"),
  opener: "<tool_call>",
  calls: (tools, { min, max }) => sequence("<tool_call>[", listRule(jsonCall(tools), ", ", min, max), "]</tool_call>"),
  inline: (messages, setting) =>
    inlineTools(
      setting.demonstrated.length > 0
        ? withRequestRepeated(messages, setting.demonstrated)
        : withResultsExplained(messages, setting.mustAnswer),
      toolPrompt(setting),
      (list) => `<tool_call>${list}</tool_call>`,
    ),
  answerCue,
  // It was trained to write nothing but calls, so when it hesitates it is most often right to.
  callConfidence: 0.7,
  padsLists: true,
};
