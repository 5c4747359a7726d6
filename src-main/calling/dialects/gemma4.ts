import { character, optional, repeat, sequence, until, value } from "../grammar/rules.ts";
import { listRule, type Spelling, valueRule } from "../grammar/valueRule.ts";
import { callRule, type Dialect } from "./dialect.ts";

const quote = '<|"|>';
const spelling: Spelling = {
  string: sequence(
    quote,
    value(until(quote), (text) => text.slice(0, -quote.length)),
  ),
  anyKey: sequence(value(repeat(character(/[^:{}<,]/, "a"), 1), String), ":"),
  key: (name) => `${name}:`,
  constant: (constant) => (typeof constant === "string" ? quote + constant + quote : JSON.stringify(constant)),
  comma: ",",
  sortsKeys: true,
};

export const gemma4: Dialect = {
  name: "Gemma 4",
  speaks: (template) => template.includes("<|tool_call>call:"),
  opener: "<|tool_call>",
  calls(tools, { max }) {
    const call = callRule(
      tools,
      (name) => `<|tool_call>call:${name}`,
      (shape) => sequence(valueRule(shape, spelling), "<tool_call|>"),
    );
    return sequence(listRule(call, "", 1, max), optional("<|tool_response>"));
  },
  // A parameter that takes several types has no `type`, and the library's filters refuse what is undefined.
  patchTemplate: (template) => template.replaceAll("value['type'] | upper", "(value['type'] or '') | upper"),
  thinking: { open: "<|channel>thought", close: "<channel|>" },
};
