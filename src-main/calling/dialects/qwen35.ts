import { sequence, until, value } from "../grammar/rules.ts";
import { listRule } from "../grammar/valueRule.ts";
import { callRule, type Dialect, thinkTags } from "./dialect.ts";
import { asPythonPrints, type ParameterTags, taggedParameters } from "./taggedParameters.ts";

const close = "\n</parameter>\n";
const tags: ParameterTags = {
  open: (name) => `<parameter=${name}>\n`,
  close,
  text: value(until(close), (text) => text.slice(0, -close.length)),
};

/** Also Qwen3-Coder. */
export const qwen35: Dialect = {
  name: "Qwen3.5",
  speaks: (template) => template.includes("<function=") && template.includes("<parameter="),
  opener: "<tool_call>",
  calls(tools, { max }) {
    const call = callRule(
      tools,
      (name) => `<tool_call>\n<function=${name}>\n`,
      (shape) => sequence(taggedParameters(shape, tags), "</function>\n</tool_call>"),
    );
    return listRule(call, "\n", 1, max);
  },
  patchTemplate: (template) =>
    template.replace("else args_value | string", `else ${asPythonPrints("args_value")} | string`),
  ...thinkTags,
};
