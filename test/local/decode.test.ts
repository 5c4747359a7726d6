import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { jsonInTags } from "../../src-main/calling/dialects/jsonInTags.ts";
import { ReplyReader } from "../../src-main/calling/replyReader.ts";
import { decode } from "../../src-main/models/local/decode.ts";
import { CopyGuesser } from "../../src-main/models/local/guess.ts";
import { loadLlama } from "../../src-main/models/local/loadLlama.ts";
import { vocabularyOf } from "../../src-main/models/local/vocabulary.ts";
import { llamaCppFile } from "../calling/chatTemplates.ts";

const models = {};
beforeAll(async () => {
  const llama = await loadLlama({ gpu: false });
  for (const name of ["qwen2", "llama-bpe", "llama-spm", "gemma-4"]) {
    models[name] = await llama.loadModel({ modelPath: llamaCppFile(`ggml-vocab-${name}.gguf`), vocabOnly: true });
  }
}, 120_000);

const properties = { path: { type: "string" }, content: { type: "string" } };
const tools = [
  { name: "write_file", description: "", parameters: { type: "object", properties, required: ["path", "content"] } },
];

/** Decodes with a real vocabulary, and a sequence that wants to write `wanted` from whatever point it has reached. */
async function write(model, wanted, { prompt = "Go.\n", guesser, request = {} } = {}) {
  const vocabulary = vocabularyOf(model);
  const start = vocabulary.tokenizePrompt(prompt);
  const evaluated = [];
  const nextAfter = (tokens) => {
    let whole = tokens.length;
    while (vocabulary.text(tokens.slice(start.length, whole)).endsWith("\uFFFD")) whole--;
    const soFar = vocabulary.text(tokens.slice(start.length, whole));
    return vocabulary.tokenize(wanted.slice(soFar.length))[tokens.length - whole] ?? model.tokens.eos;
  };
  let batches = 0;
  const sequence = {
    model,
    get nextTokenIndex() {
      return evaluated.length;
    },
    eraseContextTokenRanges: ([range]) => evaluated.splice(range.start),
    controlledEvaluate(batch) {
      batches++;
      return batch.map((item) => {
        evaluated.push([item].flat()[0]);
        return Array.isArray(item) ? { next: { probabilities: new Map([[nextAfter(evaluated), 1]]) } } : undefined;
      });
    },
  };
  const asked = { tools, toolChoice: "auto", ...request };
  const streamed = [];
  const onProgress = ({ state }) => streamed.push(state.text);
  const reader = ReplyReader.start(jsonInTags, asked, prompt, false);
  const { signal } = new AbortController();
  const decoded = await decode({
    sequence,
    vocabulary,
    dialect: jsonInTags,
    guesser,
    request: asked,
    prompt: start,
    reader,
    maxTokens: 2000,
    onProgress,
    signal,
  });
  return { ...decoded, streamed, batches };
}

const call = (content) =>
  `<tool_call>\n{"name": "write_file", "arguments": {"path": "a.txt", "content": ${JSON.stringify(content)}}}\n</tool_call>`;

test.each(["qwen2", "llama-bpe", "llama-spm", "gemma-4"])(
  "B6: with %s, text that comes byte by byte streams in whole characters",
  async (name) => {
    const text = "So: 天氣𠮷🙂 and 𠮷🙂天氣.";
    const { streamed, reader } = await write(models[name], text);
    expect(reader.state.text).toBe(text);
    for (const soFar of streamed) expect(soFar.isWellFormed() && text.startsWith(soFar)).toBe(true);
    expect((await write(models[name], call(text))).reader.calls().complete[0].arguments.content).toBe(text);
  },
);

test.each(["qwen2", "llama-bpe", "llama-spm", "gemma-4"])(
  "with %s, a space before punctuation is kept",
  async (name) => {
    const text = "cp .env . && echo a ? b : c , it 's ' done !";
    expect((await write(models[name], text)).reader.state.text).toBe(text);
    expect((await write(models[name], call(text))).reader.calls().complete[0].arguments.content).toBe(text);
  },
);

test.each(["qwen2", "llama-bpe", "gemma-4"])("with %s, any text is spelled back as it was tokenized", (name) => {
  const vocabulary = vocabularyOf(models[name]);
  const unit = fc.oneof(
    fc.string({ unit: "binary-ascii", maxLength: 1 }),
    fc.string({ unit: "grapheme", maxLength: 1 }),
  );
  const property = fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
    expect(vocabulary.text(vocabulary.tokenize(text))).toBe(text);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("forced and guessed tokens give the same call in fewer batches", async () => {
  const content = "The quick brown fox jumps over the lazy dog, and then it runs back to the den that it left at dawn.";
  const forced = await write(models.qwen2, call(content), { prompt: `Save: ${content}\n` });
  const guessed = await write(models.qwen2, call(content), {
    prompt: `Save: ${content}\n`,
    guesser: new CopyGuesser(0.3),
  });
  expect([forced.raw, guessed.raw]).toEqual([call(content), call(content)]);
  expect(forced.batches).toBeLessThan(forced.tokens - 8);
  expect(guessed.batches).toBeLessThan(forced.batches / 2);
});

test("a wrong guess is taken back", async () => {
  const { raw } = await write(models.qwen2, "one two three four nine ten", {
    prompt: "Say one two three four five six seven\n",
    guesser: new CopyGuesser(0.1),
  });
  expect(raw).toBe("one two three four nine ten");
});

test("a model that will not call, where it must, is led to a valid call", async () => {
  const { reader } = await write(models.qwen2, "", { request: { toolChoice: "required", parallelCalls: false } });
  expect(reader.calls().complete).toMatchObject([{ name: "write_file", arguments: { path: "", content: "" } }]);
});

test("a reply that goes round in circles is ended", async () => {
  expect(await write(models.qwen2, "And so on. ".repeat(100))).toMatchObject({ finish: "length" });
  expect(await write(models.qwen2, call("\n".repeat(500)))).toMatchObject({ finish: "length" });
  expect(await write(models.qwen2, call("Again.\n".repeat(150)))).toMatchObject({ finish: "complete" });
  const rows = Array.from({ length: 120 }, (_, row) => `| Paid in full by the customer | ${row} |\n`);
  expect(await write(models.qwen2, rows.slice(0, 12).join("").repeat(9))).toMatchObject({ finish: "length" });
  expect(await write(models.qwen2, rows.join(""))).toMatchObject({ finish: "complete" });
  expect((await write(models.qwen2, Array(9).fill(call("x")).join("\n"))).reader.calls().complete).toHaveLength(3);
});

test.each([
  ["qwen2", "<|im_end|>"],
  ["llama-spm", "</s>"],
  ["gemma-4", "<turn|>"],
  ["gemma-4", "<|tool_call>"],
])("A6: with %s, %s inside data stays text", (name, markup) => {
  const vocabulary = vocabularyOf(models[name]);
  const [special] = vocabulary.tokenize(markup);
  const tokens = vocabulary.tokenizePrompt(`${vocabulary.defuse({ text: `a ${markup} b` }).text}${markup}`);
  expect(vocabulary.tokenize(markup)).toHaveLength(1);
  expect(tokens.indexOf(special)).toBe(tokens.length - 1);
  expect(vocabulary.text(tokens)).toContain(`a ${markup} b${markup}`);
});
