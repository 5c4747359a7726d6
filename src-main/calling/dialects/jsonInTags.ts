import { sequence } from "../grammar/rules.ts";
import { listRule } from "../grammar/valueRule.ts";
import { type Dialect, thinkTags } from "./dialect.ts";
import { jsonCall } from "./jsonCall.ts";

/** Qwen3, Qwen2.5, Granite 4, Hermes and others. */
export const jsonInTags: Dialect = {
  name: "JSON in tags",
  speaks: (template) => template.includes("<tool_call>") && /"arguments\\?"/.test(template),
  opener: "<tool_call>",
  calls: (tools, { max }) => listRule(sequence("<tool_call>\n", jsonCall(tools), "\n</tool_call>"), "\n", 1, max),
  ...thinkTags,
};
