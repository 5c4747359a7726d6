import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { JsonSchema, ToolSpec } from "../../src-main/agent/model.ts";
import { readJsonLines } from "../readJson.ts";
import { shuffle } from "../sample.ts";

/** A tool's name, with the acceptable values of each parameter. */
export type ExpectedCall = Record<string, Record<string, unknown[]>>;

export type BfclQuestion = {
  id: string;
  category: string;
  prompt: string;
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  tools: ToolSpec[];
  expected: ExpectedCall[];
};

type Line = { id: string; question: BfclQuestion["messages"][]; function: ToolSpec[] };

export function loadBfcl(data: string): BfclQuestion[] {
  const folder = join(data, "bfcl");
  return readdirSync(folder).flatMap((file) => {
    const category = /^BFCL_v4_(.+)\.json$/.exec(file)?.[1];
    if (!category) return [];
    const answerFile = join(folder, "possible_answer", file);
    const answers = existsSync(answerFile)
      ? readJsonLines<{ id: string; ground_truth: ExpectedCall[] }>(answerFile)
      : [];
    const answerOf = new Map(answers.map(({ id, ground_truth }) => [id, ground_truth]));
    return readJsonLines<Line>(join(folder, file)).map(({ id, question: [messages = []], function: functions }) => {
      const expected = category.endsWith("irrelevance") ? [] : answerOf.get(id);
      if (!expected) throw new Error(`${answerFile} has no answer for ${id}.`);
      const tools = functions.map((tool) => ({ ...tool, parameters: toJsonSchema(tool.parameters) }));
      return { id, category, prompt: messages.at(-1)?.content ?? "", messages, tools, expected };
    });
  });
}

/** The question's own tools among others from all the questions, 100 in all, with distinct names. */
export function hideAmongHundred(question: BfclQuestion, all: BfclQuestion[]): ToolSpec[] {
  const byName = (tools: ToolSpec[]): Map<string, ToolSpec> =>
    new Map(tools.map((tool) => [tool.name.toLowerCase().replace(/[._]/g, ""), tool]));
  const others = byName(all.flatMap(({ tools }) => tools));
  for (const name of byName(question.tools).keys()) others.delete(name);
  const drawn = shuffle([...others.values()], question.id, ({ name }) => name);
  return shuffle([...question.tools, ...drawn].slice(0, 100), `${question.id} order`, ({ name }) => name);
}

const jsonTypes: Record<string, string> = { dict: "object", float: "number", tuple: "array", any: "string" };

function toJsonSchema(schema: JsonSchema): JsonSchema {
  const { type, items, properties } = schema as { type?: string; items?: JsonSchema; properties?: object };
  const entries = Object.entries(properties ?? {}).map(([name, property]) => [name, toJsonSchema(property)]);
  return {
    ...schema,
    ...(type && { type: jsonTypes[type] ?? type }),
    ...(items && { items: toJsonSchema(items) }),
    ...(properties && { properties: Object.fromEntries(entries) }),
  };
}
