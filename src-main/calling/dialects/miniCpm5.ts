import { character, choice, repeat, sequence, until, value } from "../grammar/rules.ts";
import { listRule } from "../grammar/valueRule.ts";
import { callRule, type Dialect, thinkTags } from "./dialect.ts";
import { asPythonPrints, type ParameterTags, taggedParameters } from "./taggedParameters.ts";

const close = "</param>";
const dataEnd = `]]>${close}`;
const tags: ParameterTags = {
  open: (name) => `<param name="${name}">`,
  close,
  text: choice(
    sequence(value(repeat(character(/[^<]/, " ")), String), close),
    sequence(
      "<![CDATA[",
      value(until(dataEnd), (text) => text.slice(0, -dataEnd.length)),
    ),
  ),
};

export const miniCpm5: Dialect = {
  name: "MiniCPM5",
  speaks: (template) => template.includes('<function name="') && template.includes('<param name="'),
  opener: "<function",
  calls(tools, { max }) {
    const call = callRule(
      tools,
      (name) => `<function name="${name}">`,
      (shape) => sequence(taggedParameters(shape, tags), "</function>"),
    );
    return listRule(call, "\n", 1, max);
  },
  patchTemplate: (template) =>
    template
      // The library has no `min` filter, and the value is never used.
      .replace(/\{%-? set min_count = .*?%\}/, "")
      .replaceAll("{{- param_value }}", `{{- ${asPythonPrints("param_value")} }}`),
  ...thinkTags,
};
