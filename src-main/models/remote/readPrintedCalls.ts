import { z } from "zod";
import type { JsonSchema, ModelCall, ToolSpec } from "../../agent/model.ts";
import { jsonOrNull } from "../../protocol/jsonOrNull.ts";
import { cutOff, toModelCall } from "./toModelCall.ts";

const openingTag = /^(?:<tool_call>|<\|tool_call>|<\|python_tag\|>|\[TOOL_CALLS\])\s*/;
const functionTag = /^<function(?:=| name=)"?([^">]*)/;
const bareJson = /^(?:\[\s{0,8})?\{\s{0,12}"(?:name|arguments|parameters)"/;
export const callOpener = new RegExp([openingTag, functionTag, bareJson].map(({ source }) => source).join("|"));

const callSchema = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  parameters: z.unknown().optional(),
});

/** `calls` is absent when the text proves to be ordinary JSON. */
type Found = { length: number; calls?: ModelCall[] };

/** Reads the calls with which `text` starts, as JSON or as XML-like parameters, with or without their opening tag. */
export function readPrintedCalls(text: string, tools: ToolSpec[]): Found {
  const tag = openingTag.exec(text)?.[0] ?? "";
  const rest = text.slice(tag.length);
  const found = functionTag.test(rest) ? readParameters(rest, tools) : readJson(rest, tools, tag !== "");
  return { ...found, length: tag.length + found.length };
}

function readJson(text: string, tools: ToolSpec[], opened: boolean): Found {
  const length = jsonLength(text);
  const json = text.slice(0, length);
  const entries = z.array(callSchema).safeParse([jsonOrNull(json)].flat()).data;
  const name = entries?.[0]?.name ?? /"name"\s*:\s*"([^"]*)"/.exec(json)?.[1] ?? "";
  const tagged = opened || /^\s*<\/tool_call>/.test(text.slice(length));
  // A tool's definition, which has a description, is not a call to it.
  const namesTool = tools.some((tool) => tool.name === name) && !/^[^{]*\{[^{]*"description"/.test(json);
  if (!tagged && !namesTool) return { length };
  if (!entries) return unreadable(name, text);
  return { length, calls: entries.map((call) => toModelCall(call.name, call.arguments ?? call.parameters)) };
}

/** Where the JSON array or object at the start of `text` ends. */
function jsonLength(text: string): number {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === "\\") at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && (character === "{" || character === "[")) depth++;
    else if (!quoted && (character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return text.length;
}

function readParameters(text: string, tools: ToolSpec[]): Found {
  const name = functionTag.exec(text)?.[1] ?? "";
  const properties = tools.find((tool) => tool.name === name)?.parameters.properties as Record<string, JsonSchema>;
  const parameter = /\s*<(parameter|param)(?:=| name=)"?([^">]*)"?>\n?(.*?)\n?<\/\1>(?=\s*<(?:\1[= ]|\/function>))/sy;
  const entries: [string, unknown][] = [];
  let at = text.indexOf(">") + 1;
  parameter.lastIndex = at;
  for (let match = parameter.exec(text); match; match = parameter.exec(text)) {
    const [, , key = "", written = ""] = match;
    const value = /^<!\[CDATA\[(.*)\]\]>$/s.exec(written)?.[1] ?? written;
    const isText = [properties?.[key]?.type].flat().includes("string");
    entries.push([key, isText ? value : (jsonOrNull(value) ?? value)]);
    at = parameter.lastIndex;
  }
  const closing = /^\s*<\/function>/.exec(text.slice(at));
  if (!closing) return unreadable(name, text);
  return { length: at + closing[0].length, calls: [toModelCall(name, Object.fromEntries(entries))] };
}

/** Nothing after a broken call can be told from its arguments, so it takes the rest of the text. */
function unreadable(name: string, text: string): Found {
  return { length: text.length, calls: [{ ...toModelCall(name, {}), malformed: cutOff }] };
}
