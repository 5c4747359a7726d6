import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chatFormat } from "../../src-main/calling/dialects/chatFormat.ts";
import { ReplyReader } from "../../src-main/calling/replyReader.ts";
import { isUnwanted, steer } from "../../src-main/calling/steer.ts";
import { chatTemplate, realTemplates } from "./chatTemplates.ts";

const chatMlWithoutTools =
  "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}{{ '<|im_start|>assistant\n' }}";
const templates = [...realTemplates, ["SmolLM2", "SmolLM2"]];
const formatOf = (name) =>
  chatFormat(name === "SmolLM2" ? `{# named SmolLM #}${chatMlWithoutTools}` : chatTemplate(name), {
    bos_token: "<s>",
    eos_token: "</s>",
  });

const described = (type) => ({ type, description: "A value" });
const properties = {
  content: described("string"),
  count: described("integer"),
  force: described("boolean"),
  tags: { ...described("array"), items: { type: "string" } },
};
const tools = [
  { name: "save", description: "Keeps a text safe", parameters: { type: "object", properties, required: ["content"] } },
  { name: "save_all", description: "Keeps everything", parameters: { type: "object", properties: {}, required: [] } },
];
const opening = [
  { role: "system", text: "Be brief." },
  { role: "user", text: "Go on." },
];
const exchange = (input) => [
  { role: "assistant", text: "", calls: [{ id: "call00001", name: "save", arguments: input }] },
  { role: "tool", callId: "call00001", name: "save", text: "It was kept." },
];

/** Feeds text in pieces, as far as the reader takes it. */
function feed(reader, text, size = 1) {
  const characters = [...text];
  for (let at = 0; at < characters.length && !reader.mustEnd; at += size) {
    const next = reader.after(characters.slice(at, at + size).join(""));
    if (!next) break;
    reader = next;
  }
  return reader;
}

const readerFor = (format, request = {}, prompt = "") =>
  ReplyReader.start(format.dialect, { tools, toolChoice: "auto", ...request }, prompt, false);
const callsOf = (reader) => reader.calls().complete.map((call) => [call.name, call.arguments]);

/** A call as the model's own template writes it. */
function written(format, input) {
  const prompt = format.render({ messages: [...opening, ...exchange(input)], tools });
  return prompt.slice(prompt.indexOf(format.dialect.opener, prompt.indexOf("Go on.")));
}

describe.each(templates)("%s", (name, dialect) => {
  const format = formatOf(name);

  test("A17: the model is told of its tools, its instructions and its results", () => {
    expect(format.dialect.name).toBe(dialect);
    const prompt = format.render({ messages: [...opening, ...exchange({ content: "x" })], tools });
    for (const part of ["Keeps a text safe", "Keeps everything", "Be brief.", "It was kept."])
      expect(prompt).toContain(part);
  });

  test("a parameter of several types can be offered, and given null", () => {
    const limit = { anyOf: [{ type: "number" }, { type: "null" }], description: "At most" };
    const nullable = { ...tools[0], parameters: { type: "object", properties: { limit }, required: ["limit"] } };
    const prompt = format.render({ messages: [...opening, ...exchange({ limit: null })], tools: [nullable] });
    expect(prompt).toMatch(/limit.*Go on.*limit/s);
  });

  test("A12: a call that the template writes is read back exactly", () => {
    const hard = [
      '"quoted"',
      "back\\slash",
      "\nfirst and last\n",
      "</tool_call>",
      "]</tool_call>",
      "</function>",
      "</param>",
      "<tool_call|>",
      "天氣𠮷🙂",
      "5",
      "",
    ];
    const content = fc
      .array(fc.oneof(fc.constantFrom(...hard), fc.string({ maxLength: 5 })), { maxLength: 3 })
      .map((parts) => parts.join(""));
    const input = fc.record(
      {
        content,
        count: fc.integer(),
        force: fc.boolean(),
        tags: fc.array(fc.stringMatching(/^[a-z ]{0,5}$/), { maxLength: 2 }),
      },
      { requiredKeys: ["content"] },
    );
    const property = fc.property(input, (given) => {
      const reader = feed(readerFor(format), written(format, { ...given }));
      expect(callsOf(reader)).toEqual([["save", given]]);
      expect(reader.state.text).toBe("");
    });
    fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test("A9: a call that is cut off is no call", () => {
    const whole = written(format, { content: "half of it" });
    const reader = feed(readerFor(format), whole.slice(0, whole.indexOf(" of it")));
    expect(reader.calls()).toEqual({ complete: [], cutOff: true });
    expect(reader.canEnd).toBe(false);
  });

  test("only a real tool can be named, and under a choice only that", () => {
    const call = written(format, { content: "x" });
    expect(callsOf(feed(readerFor(format), call.replace("save", "shred")))).toEqual([]);
    expect(callsOf(feed(readerFor(format, { toolChoice: "none" }), call))).toEqual([]);
    expect(callsOf(feed(readerFor(format, { toolChoice: { name: "save_all" } }), call))).toEqual([]);
    expect(readerFor(format, { toolChoice: "required" }).after("Hello")).toBeUndefined();
    expect(readerFor(format, { toolChoice: { name: "save" } }).forced()).toContain("save");
  });

  test("A6: a call in a code fence stays text", () => {
    const text = `Like this:\n\`\`\`\n${written(format, { content: "x" }).slice(0, 70)}\n\`\`\`\nSee?`;
    const reader = feed(readerFor(format), text, 3);
    expect(reader.state.text + reader.state.held).toBe(text);
    expect(reader.calls()).toEqual({ complete: [], cutOff: false });
  });

  test("another selection of tools leaves the prompt as it was until the end of the examples", () => {
    const fixed = [...opening, ...exchange({ content: "x" }), { role: "assistant", text: "Kept.", calls: [] }];
    fixed.push({ role: "user", text: "Examples end." }, { role: "assistant", text: "Fine.", calls: [] });
    const [first, second] = ["tides", "trains"].map((name) =>
      format
        .render({
          messages: [...fixed, { role: "user", text: "When?" }],
          fixedMessages: fixed.length,
          tools: [tools[0], { ...tools[1], name }],
          passingTools: [name],
        })
        .split("Examples end."),
    );
    expect(first[0]).toBe(second[0]);
    expect([first[1], second[1]]).toEqual([expect.stringContaining("tides"), expect.stringContaining("trains")]);
  });

  // Gemma 4 closes an empty thought only in the reply that is being written.
  test.skipIf(dialect === "Gemma 4")("B4: the prompt only grows", () => {
    const turn = [...opening, ...exchange({ content: "x" })];
    const stages = [
      opening,
      turn,
      [...turn, { role: "assistant", text: "Kept.", calls: [] }, { role: "user", text: "Thanks." }],
    ];
    const [first, second, third] = stages.map((messages) =>
      format.render({ messages, tools, toolChoice: messages === turn ? "none" : "auto" }),
    );
    expect(second.slice(0, first.length)).toBe(first);
    expect(third.slice(0, second.length)).toBe(second);
  });
});

test("A6: a call inside a thought does not run, and one after it does", () => {
  const format = formatOf("Qwen-Qwen3-0.6B");
  const call = (content) => `<tool_call>\n{"name": "save", "arguments": {"content": "${content}"}}\n</tool_call>`;
  const reader = feed(
    readerFor(format),
    `<think>\nPerhaps ${call("no")}</think>\n\nSaving.\n${call("a")}\n${call("b")}`,
    4,
  );
  expect(reader.state).toMatchObject({
    thinking: `Perhaps ${call("no")}`,
    text: expect.stringMatching(/^Saving\.\s*$/),
  });
  expect(callsOf(reader)).toEqual([
    ["save", { content: "a" }],
    ["save", { content: "b" }],
  ]);
});

test("a thought that the prompt opens is kept out of the answer", () => {
  const format = formatOf("Qwen3.5-4B");
  const prompt = format.render({ messages: opening, tools, thinking: true });
  expect(format.canThink).toBe(true);
  expect(feed(readerFor(format, {}, prompt), "Hm.\n</think>\n\nYes.").state).toMatchObject({
    thinking: "Hm.\n",
    text: "Yes.",
  });
});

test.each(["Qwen3.5-4B", "openbmb-MiniCPM5-1B"])("%s is shown its constants as Python prints them", (name) => {
  const call = (force) => written(formatOf(name), { content: "true", count: 1, force });
  expect(call(true)).toMatch(/>\s?true\s?<.*>\s?1\s?<.*>\s?True\s?</s);
  expect(call(false)).toMatch(/>\s?False\s?</);
  expect(call(null)).toMatch(/>\s?None\s?</);
});

test("a stop text ends the answer, also when it comes in pieces", () => {
  const reader = feed(readerFor(formatOf("SmolLM2"), { stop: ["END"] }), "ENough. END more", 2);
  expect([reader.state.text, reader.mustEnd]).toEqual(["ENough. ", true]);
});

test("an answer does not begin with the end of a thought that was never opened", () => {
  expect(readerFor(formatOf("HuggingFaceTB-SmolLM3-3B")).after("</think>")).toBeUndefined();
});

test("a call that the model hesitates over is refused only for a model that calls too readily", () => {
  const weightIn = (name) => {
    const reader = readerFor(formatOf(name));
    return steer({ doubtsCall: true }, reader, reader.after("<tool_call>"), 0.5);
  };
  expect(weightIn("SmolLM2")).toBe(0);
  expect(weightIn("Qwen-Qwen3-0.6B")).toBe(1);
});

test("SmolLM3 is not switched to thinking by a word in its instructions", () => {
  const messages = [{ role: "system", text: "Notes are in ~/think." }, opening[1]];
  const prompt = formatOf("HuggingFaceTB-SmolLM3-3B").render({ messages, tools });
  expect(prompt).toContain("Notes are in ~/think.");
  expect(prompt).toContain("Reasoning Mode: /no_think");
});

test("SmolLM3 is made to think when asked, and its thought stays in the prompt", () => {
  const format = formatOf("HuggingFaceTB-SmolLM3-3B");
  const [call, result] = exchange({ content: "x" });
  const first = format.render({ messages: opening, tools, thinking: true });
  const second = format.render({
    messages: [...opening, { ...call, thinking: "Hm.\n" }, result],
    tools,
    thinking: true,
  });
  expect(readerFor(format, {}, first).state.phase).toBe("thinking");
  expect(second).toContain(`${first}Hm.\n</think>\n<tool_call>`);
});

test("where an imitated tag is unwanted, a thought or a call may still open", () => {
  const reader = readerFor(formatOf("Qwen-Qwen3-0.6B"));
  const unwanted = (piece) => isUnwanted({ unwanted: ["<"] }, reader, reader.after(piece));
  expect(["<think>", "<tool_call>"].map(unwanted)).toEqual([false, false]);
  const plain = readerFor(formatOf("google-gemma-2-2b-it"));
  expect(isUnwanted({ unwanted: ["<"] }, plain, plain.after("<"))).toBe(true);
});
