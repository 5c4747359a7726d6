import type { Dialect } from "./dialect.ts";
import { jsonInTags } from "./jsonInTags.ts";

// The wording and layout that the model was trained on (HuggingFaceTB/SmolLM3-3B, Apache-2.0).
export const smolLm3Template = String.raw`
{%- set opening = "<|im_start|>assistant\n" + ("" if enable_thinking else "<think>\n\n</think>\n") -%}
{{- "<|im_start|>system\n## Metadata\n\nKnowledge Cutoff Date: June 2025\n" -}}
{{- "Reasoning Mode: " + ("/think" if enable_thinking else "/no_think") + "\n\n## Custom Instructions\n\n" -}}
{%- if messages[0].role == "system" -%}
  {{- messages[0].content + "\n\n" -}}
{%- else -%}
  {{- "You are a helpful AI assistant named SmolLM, trained by Hugging Face.\n\n" -}}
{%- endif -%}
{%- if tools -%}
  {{- "### Tools\n\nYou may call one or more functions to assist with the user query.\n" -}}
  {{- "You are provided with function signatures within <tools></tools> XML tags:\n\n<tools>\n" -}}
  {%- for tool in tools -%}{{- (tool.function | tojson) + "\n" -}}{%- endfor -%}
  {{- "</tools>\n\nFor each function call, return a json object with function name and arguments within " -}}
  {{- "<tool_call></tool_call> XML tags:\n<tool_call>\n" -}}
  {{- '{"name": <function-name>, "arguments": <args-json-object>}\n</tool_call>\n\n' -}}
{%- endif -%}
{{- "<|im_end|>\n" -}}
{%- for message in messages -%}
  {%- if message.role == "user" -%}
    {{- "<|im_start|>user\n" + message.content + "<|im_end|>\n" -}}
  {%- elif message.role == "assistant" -%}
    {{- opening -}}
    {{- "<think>\n" + message.reasoning_content + "</think>\n" if enable_thinking and message.reasoning_content else "" -}}
    {{- message.content or "" -}}
    {%- for call in message.tool_calls or [] -%}
      {{- "\n" if message.content or not loop.first else "" -}}
      {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' -}}
      {{- (call.function.arguments | tojson) + "}\n</tool_call>" -}}
    {%- endfor -%}
    {{- "<|im_end|>\n" -}}
  {%- elif message.role == "tool" -%}
    {{- "\n" if not loop.first and messages[loop.index0 - 1].role == "tool" else "<|im_start|>user\n" -}}
    {{- "<tool_response>\n" + message.content + "\n</tool_response>" -}}
    {{- "<|im_end|>\n" if loop.last or messages[loop.index0 + 1].role != "tool" else "" -}}
  {%- endif -%}
{%- endfor -%}
{{- opening + ("<think>\n" if enable_thinking else "") if add_generation_prompt else "" -}}`;

/**
 * Its published templates lose earlier calls, show results as the user's words and change at midnight. They also obey a
 * "/think" in any instruction. So they are replaced whole. The thought is opened for the model, which would otherwise
 * follow the examples and have none.
 */
export const smolLm3: Dialect = {
  ...jsonInTags,
  name: "SmolLM3",
  speaks: (source) => source.includes("named SmolLM") && source.includes("/no_think"),
  patchTemplate: () => smolLm3Template,
  keepPrefix: undefined,
  // It can hardly tell its opener from its other rare tokens, which take much of a call's probability.
  callWeight: 10,
};
