import { expect, test } from "vitest";
import { messages, serve, tools, twoCalls } from "./serve.ts";

test("makes calls, and matches their results in order", async () => {
  const { ollama, model } = await serve([twoCalls, "Cold, warm."]);
  const { message } = await ollama.chat({ model: "any", messages, tools });
  expect(message.tool_calls.map((call) => [call.function.name, call.function.arguments])).toEqual(twoCalls);
  const results = [
    { role: "tool", tool_name: "weather", content: "cold" },
    { role: "tool", content: "warm" },
  ];
  const answer = await ollama.chat({ model: "any", messages: [...messages, message, ...results], tools });
  expect(answer).toMatchObject({ message: { content: "Cold, warm." }, done: true, done_reason: "stop", eval_count: 1 });
  const [, { calls }, ...read] = model.requests[1].messages;
  expect(read).toMatchObject(calls.map(({ id }) => ({ callId: id, name: "weather" })));
});

test("streams text and calls", async () => {
  const { ollama } = await serve(["Hello", twoCalls]);
  const stream = async () => Array.fromAsync(await ollama.chat({ model: "any", messages, tools, stream: true }));
  expect(await stream()).toMatchObject([{ message: { content: "Hello" }, done: false }, { done: true }]);
  expect((await stream()).flatMap(({ message }) => message.tool_calls ?? [])).toHaveLength(2);
});

test("hands format and options to the model", async () => {
  const { ollama, model } = await serve(["{}", "[]"]);
  await ollama.chat({ model: "any", messages, format: "json", options: { num_predict: -1 } });
  await ollama.chat({
    model: "any",
    messages,
    format: { type: "array" },
    think: true,
    options: { num_predict: 5, seed: 2 },
  });
  expect(model.requests).toMatchObject([
    { responseSchema: { type: "object" }, maxTokens: undefined, thinking: false },
    { responseSchema: { type: "array" }, maxTokens: 5, seed: 2, thinking: true },
  ]);
});

test("lists, shows and loads the model, and reports errors in Ollama's shape", async () => {
  const { ollama } = await serve([], { anyName: false });
  expect((await ollama.list()).models).toMatchObject([{ name: "scripted" }]);
  expect((await ollama.show({ model: "scripted:latest" })).capabilities).toContain("tools");
  expect((await ollama.chat({ model: "scripted", messages: [] })).done_reason).toBe("load");
  await expect(ollama.chat({ model: "other", messages })).rejects.toMatchObject({
    status_code: 404,
    error: expect.stringContaining("no model named"),
  });
});
