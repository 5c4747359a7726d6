import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { RequestError } from "../../src-main/agent/model.ts";
import { openRemoteModel } from "../../src-main/models/remote/openRemoteModel.ts";
import { delta, fakeEndpoint, finished } from "./fakeEndpoint.ts";

const parameters = { type: "object", properties: { path: { type: "string" } } };
const tools = ["read", "write"].map((name) => ({ name, description: name, parameters }));
const hello = [delta({ content: "Hello" }), ...finished()];
const fragments = (list, reason = "tool_calls") => [
  ...list.map((one) => delta({ tool_calls: [one] })),
  ...finished(reason),
];
const part = (name, input, rest = {}) => ({ ...rest, function: { name, arguments: input } });
const plain = (calls) => calls.map((call) => [call.name, call.malformed ? "malformed" : call.arguments]);

function generate(url, { apiKey, signal = new AbortController().signal, onDelta = () => {}, ...request } = {}) {
  const messages = [{ role: "user", text: "Hi" }];
  return openRemoteModel({ url, name: "m", apiKey }).generate(
    { messages, tools, toolChoice: "auto", ...request },
    onDelta,
    signal,
  );
}

async function ask(reply, request, pages) {
  const endpoint = await fakeEndpoint([reply], pages);
  return { ...(await generate(endpoint.url, request)), sent: endpoint.requests[0] };
}

test("streams text and either reasoning field, and reports usage", async () => {
  const onDelta = vi.fn();
  const usage = { prompt_tokens: 30, completion_tokens: 4, prompt_tokens_details: { cached_tokens: 20 } };
  const reply = await ask(
    [delta({ reasoning_content: "a" }), delta({ reasoning: "b" }), { choices: [], usage }, ...hello],
    { onDelta },
  );
  expect(reply).toMatchObject({ text: "Hello", thinking: "ab", finish: "complete", calls: [] });
  expect(reply.usage).toEqual({ promptTokens: 30, evaluatedTokens: 10, generatedTokens: 4 });
  expect(onDelta.mock.calls.map(([{ field }]) => field)).toEqual(["thinking", "thinking", "text"]);
});

test("sends history, the pinned tool, the response schema and the key", async () => {
  const messages = [
    { role: "assistant", text: "", calls: [{ id: "1", name: "read", arguments: { path: "a" } }] },
    { role: "tool", callId: "1", name: "read", text: "A" },
  ];
  const { sent } = await ask(hello, {
    messages,
    toolChoice: { name: "write" },
    responseSchema: parameters,
    apiKey: "k",
    thinking: false,
  });
  expect(sent.headers.authorization).toBe("Bearer k");
  expect(sent.body).toMatchObject({
    messages: [
      { tool_calls: [{ id: "1", function: { arguments: '{"path":"a"}' } }] },
      { tool_call_id: "1", content: "A" },
    ],
    tools: [{ function: { name: "write" } }],
    tool_choice: { type: "function", function: { name: "write" } },
    response_format: { json_schema: { schema: parameters } },
    temperature: 0,
  });
  expect(sent.body).not.toHaveProperty("chat_template_kwargs");
});

test("under tool choice none no tools are sent, and a call made anyway cannot run", async () => {
  const { sent, calls } = await ask(fragments([part("read", "{}")]), { toolChoice: "none" });
  expect(sent.body).not.toHaveProperty("tools");
  expect(plain(calls)).toEqual([["read", "malformed"]]);
});

test("takes nothing from the environment", async () => {
  vi.stubEnv("OPENAI_API_KEY", "ambient").stubEnv("OPENAI_CUSTOM_HEADERS", "x-a: ambient");
  onTestFinished(() => vi.unstubAllEnvs());
  expect(JSON.stringify((await ask(hello)).sent.headers)).not.toContain("ambient");
});

test.each([
  ["http://localhost:1/v1", "m", true],
  ["http://127.0.0.2/v1", "m", true],
  ["http://[::1]/v1", "m", true],
  ["http://127.0.0.1.example/v1", "m", false],
  ["http://192.0.2.1/v1", "m", false],
  ["http://localhost/v1", "large:120b-cloud", false],
])("%s with %s is on this machine: %s", (url, name, expected) => {
  expect(openRemoteModel({ url, name }).onThisMachine).toBe(expected);
});

test("refuses a URL that is not http, or that holds a password", () => {
  expect(() => openRemoteModel({ url: "localhost:11434", name: "m" })).toThrow("http or https");
  expect(() => openRemoteModel({ url: "http://a:b@localhost/v1", name: "m" })).toThrow("not inside the URL");
});

const listing = (fields) => ({ "/v1/models": { data: [{ id: "m", ...fields }] } });
test.each([
  [
    "llama-server",
    { ...listing({ owned_by: "llamacpp" }), "/props": { default_generation_settings: { n_ctx: 3000 } } },
    3000,
  ],
  ["vLLM", listing({ max_model_len: 5000 }), 5000],
  ["Ollama", { ...listing(), "/api/ps": { models: [{ name: "m:latest", context_length: 6000 }] } }, 6000],
  ["Ollama before it loads", { ...listing(), "/api/ps": { models: [] } }, 4096],
  ["LM Studio", { ...listing(), "/api/v0/models": { data: [{ id: "m", loaded_context_length: 7000 }] } }, 7000],
  ["a server that does not tell", {}, 8192],
])("finds the context size of %s", async (_, pages, size) => {
  const { url } = await fakeEndpoint([], pages);
  expect(await openRemoteModel({ url, name: "m" }).contextSize()).toBe(size);
});

const [a, b] = ['{"path":"a"}', '{"path":"b"}'];
const halves = (json, first, second) => [part("read", json.slice(0, 5), first), part(undefined, json.slice(5), second)];
test.each([
  [
    "interleaved indexes",
    [0, 1].flatMap((half) => [a, b].map((json, index) => halves(json, { index }, { index })[half])),
  ],
  [
    "all index 0",
    [...halves(a, { index: 0, id: "x" }, { index: 0 }), ...halves(b, { index: 0, id: "y" }, { index: 0 })],
  ],
  ["no index", [...halves(a, { id: "x" }), ...halves(b, { id: "y" })]],
  ["no index and no id", [...halves(a), ...halves(b)]],
  ["the id on each fragment", [...halves(a, { id: "x" }, { id: "x" }), ...halves(b, { id: "y" }, { id: "y" })]],
  ["one id for all calls", [part("read", a, { index: 0, id: "x" }), part("read", b, { index: 0, id: "x" })]],
  [
    "the name on each fragment",
    [a, b].flatMap((json) => [...json, ""].map((piece) => part("read", piece, { id: json }))),
  ],
])("A7: two calls streamed with %s", async (_, list) => {
  const { calls } = await ask(fragments(list));
  expect(plain(calls)).toEqual([
    ["read", { path: "a" }],
    ["read", { path: "b" }],
  ]);
  expect(calls[0].id).not.toBe(calls[1].id);
});

test.each([
  ["", {}],
  [null, {}],
  [undefined, {}],
  [{ path: "a" }, { path: "a" }],
  ["[1]", "malformed"],
])("A8: arguments of %j", async (input, expected) => {
  expect(plain((await ask(fragments([part("read", input)]))).calls)).toEqual([["read", expected]]);
});

test.each(['{"path":"a.txt","content":"hal', '{"path":"a.txt","content":"hal"}', ""])(
  "A9: a call cut off at %j is malformed, and the whole one before it is not",
  async (json) => {
    const reply = await ask(fragments([part("read", a, { index: 0 }), part("write", json, { index: 1 })], "length"));
    expect(plain(reply.calls)).toEqual([
      ["read", { path: "a" }],
      ["write", "malformed"],
    ]);
  },
);

test("A5: a call printed three characters at a time without its opening tag is recovered, and no markup is shown", async () => {
  const onDelta = vi.fn();
  const pieces = `Looking. {"name": "read", "arguments": ${a}}\n</tool_call>`.match(/.{1,3}/gs);
  const reply = await ask([...pieces.map((content) => delta({ content })), ...finished()], { onDelta });
  expect(plain(reply.calls)).toEqual([["read", { path: "a" }]]);
  expect(onDelta.mock.calls.map(([{ text }]) => text).join("")).toBe("Looking. ");
});

test("B6: text streamed byte by byte stays whole", async () => {
  const reply = await ask(async (response) => {
    for (const byte of Buffer.from(`data: ${JSON.stringify(delta({ content: "天氣𠮷🙂" }, "stop"))}\n\n`)) {
      response.write(Buffer.of(byte));
      await setImmediate();
    }
    response.end();
  });
  expect(reply.text).toBe("天氣𠮷🙂");
});

test("reads a reply that is not streamed", async () => {
  const body = JSON.stringify({ choices: [{ message: { content: null, tool_calls: [part("read", a)] } }] });
  const reply = await ask((response) => response.writeHead(200, { "content-type": "application/json" }).end(body));
  expect(plain(reply.calls)).toEqual([["read", { path: "a" }]]);
});

test("Stop on a hanging server gives what was written, and closes the connection", async () => {
  const stop = new AbortController();
  const reply = await ask([delta({ content: "Half" }), () => {}], { signal: stop.signal, onDelta: () => stop.abort() });
  expect(reply).toMatchObject({ text: "Half", finish: "aborted" });
  await reply.sent.closed;
});

test("a stream that ends without finishing counts as cut off", async () => {
  expect(await ask([delta({ content: "Half" })])).toMatchObject({ text: "Half", finish: "length" });
});

const failing = (status, message, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
test.each([
  ["a wrong key, without echoing it", failing(401, "Bad key secret"), /401\. Check the API key\. Bad key \[key\]$/],
  ["an unknown model", failing(404, "No such model"), /404.*No such model/],
  [
    "a redirect, without following it",
    failing(307, "", { location: "/v1/chat/completions" }),
    /Redirects are not followed/,
  ],
  [
    "an error in the stream",
    [delta({ content: "a" }), { error: { message: "Out of memory" } }],
    /answering: Out of memory/,
  ],
  [
    "a reset",
    [delta({ content: "a" }), (response) => response.socket.resetAndDestroy()],
    /connection to 127.0.0.1:\d+ failed/,
  ],
  ["a web page", (response) => response.end("<html>"), /no chat completion/],
])("names the cause of %s", async (_, reply, message) => {
  await expect(ask(reply, { apiKey: "secret" })).rejects.toThrow(message);
});

test("a refused request is a RequestError, and a server that is down is named", async () => {
  const endpoint = await fakeEndpoint([failing(400, "Too long")]);
  await expect(generate(endpoint.url)).rejects.toBeInstanceOf(RequestError);
  endpoint.close();
  await expect(generate(endpoint.url)).rejects.toThrow("Check that its server is running");
});
