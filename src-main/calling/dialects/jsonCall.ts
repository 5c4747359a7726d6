import type { ToolSpec } from "../../agent/model.ts";
import { type Rule, sequence } from "../grammar/rules.ts";
import { json, valueRule } from "../grammar/valueRule.ts";
import { callRule } from "./dialect.ts";

/** `{"name": ..., "arguments": {...}}` */
export function jsonCall(tools: ToolSpec[], argumentsKey = "arguments"): Rule {
  return callRule(
    tools,
    (name) => `{"name": ${JSON.stringify(name)}, "${argumentsKey}": `,
    (shape) => sequence(valueRule(shape, json), "}"),
  );
}
