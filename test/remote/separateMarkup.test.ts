import fc from "fast-check";
import { expect, test } from "vitest";
import { separateMarkup } from "../../src-main/models/remote/separateMarkup.ts";

const properties = { content: { type: "string" }, line: { type: "integer" } };
const tools = [{ name: "write", description: "", parameters: { type: "object", properties } }];
const json = '{"name": "write", "arguments": {"content": "1"}}';
const call = `<tool_call>\n${json}\n</tool_call>`;
const written = { content: "1" };

function separate(output, size = 3) {
  const seen = { text: "", thinking: "" };
  const markup = separateMarkup(tools, ({ field, text }) => {
    seen[field] += text;
  });
  for (let at = 0; at < output.length; at += size) markup.push(output.slice(at, at + size));
  return { calls: markup.end().map((one) => (one.malformed ? "malformed" : one.arguments)), ...seen };
}

test.each([
  [call, [written]],
  [`${call}\n${call}`, [written, written]],
  [json, [written]],
  [`<tool_call>[${json}, ${json}]</tool_call>`, [written, written]],
  ["<tool_call>[]</tool_call>", []],
  ['<|python_tag|>{"name": "write", "parameters": {"content": "1"}}', [written]],
  [
    "<function=write>\n<parameter=content>\n1\n</parameter>\n<parameter=line>\n2\n</parameter>\n</function>\n</tool_call>",
    [{ content: "1", line: 2 }],
  ],
  ['<function name="write"><param name="content">1</param></function>', [written]],
  ['<tool_call>{"name": "write", "arguments": {"content": "hal', ["malformed"]],
  ['{"name": "write", "arguments": {"content": "hal', ["malformed"]],
  ["<function=write>\n<parameter=content>\nhal", ["malformed"]],
  ["<tool_call>write(content='1')</tool_call>", ["malformed"]],
])("A5: %j is recovered or marked, and never shown", (output, calls) => {
  expect(separate(output)).toEqual({ text: "", thinking: "", calls });
});

test.each([
  `\`\`\`json\n${call}\n\`\`\``,
  `~~~\n${call}\n~~~`,
  `\`\`\`\`\n\`\`\`\n${call}\n\`\`\`\n\`\`\`\``,
  `\`\`\`\nsay \`\`\` then\n${call}\n\`\`\``,
  `Write \`${json}\` to call it.`,
  '{"name": "Ana", "age": 3}',
  '{"name": "write", "description": "Writes.", "parameters": {}}',
])("A6: %j stays text, and a call after it is read", (text) => {
  expect(separate(text)).toEqual({ text, thinking: "", calls: [] });
  expect(separate(`${text}\n${call}`).calls).toEqual([written]);
});

test("A6: a call inside thinking does not run, and one after it does", () => {
  expect(separate(`<think>${call}</think>\n\nNo.`)).toEqual({ thinking: call, text: "No.", calls: [] });
  expect(separate(`<think>${call}`).calls).toEqual([]);
  expect(separate(`${call}</think>No.`).calls).toEqual([]);
  expect(separate(`<think>${call}</think>${call}`).calls).toEqual([written]);
});

const pieces = fc.constantFrom(
  "<tool_call>",
  "</tool_call>",
  "<think>",
  "</think>",
  "```",
  "`",
  "\n",
  "{",
  "}",
  '"',
  "\\",
  " a",
  json,
);
const noise = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(""));

test("A12: any content survives a printed call", () => {
  const survives = fc.property(noise, (content) => {
    const output = `<tool_call>${JSON.stringify({ name: "write", arguments: { content } })}</tool_call>`;
    expect(separate(output)).toEqual({ text: "", thinking: "", calls: [{ content }] });
  });
  fc.assert(survives, { seed: 1 });
});

test("where the stream is split makes no difference", () => {
  const same = fc.property(noise, fc.integer({ min: 1, max: 9 }), (output, size) => {
    const [split, whole] = [size, Infinity]
      .map((step) => separate(output, step))
      .map((one) => ({ ...one, text: one.text.trimStart() }));
    expect(split).toEqual(whole);
  });
  fc.assert(same, { seed: 1, numRuns: 500 });
});
