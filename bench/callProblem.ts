import { Ajv } from "ajv";
import type { ToolSpec } from "../src-main/agent/model.ts";
import type { Call, Reply } from "./cases.ts";

/** Why a call is invalid, if it is. It shares no code with Deskhand's own validation, which it judges. */
export function callProblem(call: Call, tools: ToolSpec[]): string | undefined {
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) return `There is no tool named ${call.tool}.`;
  const ajv = new Ajv({ strict: false, validateSchema: false, validateFormats: false });
  return ajv.validate(tool.parameters, call.arguments) ? undefined : ajv.errorsText(null, { dataVar: "arguments" });
}

/** Why a reply is invalid whatever its calls. */
export function replyProblem({ error, text }: Reply): string | undefined {
  return error ?? (/<\/?tool_call>|<function[= ]/.test(text) ? "call markup in the answer" : undefined);
}
