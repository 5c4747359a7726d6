import { once } from "node:events";
import { expect, test } from "vitest";
import { RequestError } from "../../src-main/agent/model.ts";
import { messages, serve, tools, twoCalls } from "./serve.ts";

const usage = { promptTokens: 10, evaluatedTokens: 3, generatedTokens: 2 };
const complete = (openai, stream, body) => {
  const request = { model: "any", messages, ...body };
  if (!stream) return openai.chat.completions.create(request);
  return openai.chat.completions.stream({ ...request, stream_options: { include_usage: true } }).finalChatCompletion();
};

test.each([false, true])("answers with text and usage (stream: %s)", async (stream) => {
  const { openai } = await serve([
    { text: "天氣🙂", usage },
    { text: "Cut", finish: "length" },
  ]);
  expect(await complete(openai, stream)).toMatchObject({
    choices: [{ message: { role: "assistant", content: "天氣🙂" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12, prompt_tokens_details: { cached_tokens: 7 } },
  });
  expect((await complete(openai, stream)).choices[0].finish_reason).toBe("length");
});

test.each([false, true])("makes parallel calls and takes their results (stream: %s)", async (stream) => {
  const { openai, model } = await serve([twoCalls, "Cold, warm."]);
  const [{ message, finish_reason }] = (await complete(openai, stream, { tools })).choices;
  expect(finish_reason).toBe("tool_calls");
  expect(message.tool_calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)])).toEqual(twoCalls);
  const results = message.tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: id })).reverse();
  await complete(openai, stream, { tools, messages: [...messages, message, ...results] });
  expect(model.requests[1].messages.slice(1)).toMatchObject([
    { calls: twoCalls.map(([name, input]) => ({ name, arguments: input })) },
    ...results.map(({ content }) => ({ role: "tool", name: "weather", callId: content, text: content })),
  ]);
});

test("hands every setting to the model", async () => {
  const { openai, model } = await serve(["{}"]);
  await complete(openai, false, {
    messages: [{ role: "developer", content: [{ type: "text", text: "Be brief." }] }],
    tools,
    tool_choice: { type: "function", function: { name: "weather" } },
    response_format: { type: "json_schema", json_schema: { name: "x", schema: { type: "array" } } },
    ...{
      parallel_tool_calls: false,
      temperature: 0.2,
      top_p: null,
      seed: 3,
      stop: "x",
      max_completion_tokens: 9,
      reasoning_effort: "low",
    },
  });
  expect(model.requests[0]).toEqual({
    messages: [{ role: "system", text: "Be brief." }],
    tools: [tools[0].function],
    toolChoice: { name: "weather" },
    responseSchema: { type: "array" },
    ...{ parallelCalls: false, temperature: 0.2, seed: 3, stop: ["x"], maxTokens: 9, thinking: true },
  });
});

test.each([
  [{ messages: [] }, "messages"],
  [
    { messages: [{ role: "user", content: [{ type: "image_url", image_url: { url: "data:," } }] }] },
    "messages[0].content",
  ],
  [{ messages: [{ role: "tool", tool_call_id: "x", content: "" }] }, "messages[0].tool_call_id"],
  [
    { messages: [{ role: "assistant", tool_calls: [{ function: { name: "a", arguments: "{" } }] }] },
    "messages[0].tool_calls[0].function.arguments",
  ],
  [{ tools, tool_choice: { type: "function", function: { name: "other" } } }, "tool_choice"],
  [{ tool_choice: "required" }, "tool_choice"],
  [{ tools: [...tools, ...tools] }, "tools"],
  [{ tools: "all", tool_choice: "required" }, "tools"],
  [{ n: 2 }, "n"],
])("%j is a 400 that names %s", async (body, param) => {
  const { openai } = await serve([]);
  await expect(complete(openai, false, body)).rejects.toMatchObject({
    status: 400,
    type: "invalid_request_error",
    param,
  });
});

test.each([false, true])("a failure before any output has its own status (stream: %s)", async (stream) => {
  const { openai } = await serve([
    () => Promise.reject(new RequestError("Too long")),
    () => Promise.reject(new Error("Crashed")),
  ]);
  await expect(complete(openai, stream)).rejects.toMatchObject({ status: 400, error: { message: "Too long" } });
  await expect(complete(openai, stream)).rejects.toMatchObject({ status: 500, type: "server_error" });
});

test("a failure in the middle of a stream reaches both clients", async () => {
  const { openai, ollama, model } = await serve([]);
  model.generate = async (_, onDelta) => {
    onDelta({ field: "text", text: "Half" });
    throw new Error("Crashed");
  };
  await expect(complete(openai, true)).rejects.toThrow("Crashed");
  await expect(Array.fromAsync(await ollama.chat({ model: "any", messages, stream: true }))).rejects.toThrow("Crashed");
});

test.each([
  ["the client leaves before any output", false, false],
  ["the client leaves a stream before any output", true, false],
  ["the client leaves in the middle of a stream", true, true],
  ["the server closes", true, true],
])("generation is aborted when %s", async (title, stream, speaks) => {
  const { openai, model, close } = await serve([]);
  const [started, aborted] = [Promise.withResolvers(), Promise.withResolvers()];
  model.generate = async (_, onDelta, signal) => {
    if (speaks) onDelta({ field: "text", text: "Half" });
    started.resolve();
    await once(signal, "abort");
    aborted.resolve(true);
    onDelta({ field: "text", text: "Late" });
    return { text: "", thinking: "", calls: [], finish: "aborted", usage };
  };
  const leave = new AbortController();
  const reply = openai.chat.completions
    .create({ model: "any", messages, stream }, { signal: leave.signal })
    .catch(() => {});
  await (speaks ? reply : started.promise);
  await (title === "the server closes" ? close() : leave.abort());
  expect(await aborted.promise).toBe(true);
});

test("without anyName only the model's own name is answered", async () => {
  const { openai } = await serve(["Hello"], { anyName: false });
  expect((await openai.models.list()).data).toMatchObject([{ id: "scripted", context_length: 8192 }]);
  await expect(complete(openai, false)).rejects.toMatchObject({ status: 404, code: "model_not_found" });
  expect((await complete(openai, false, { model: "scripted" })).choices[0].message.content).toBe("Hello");
});
