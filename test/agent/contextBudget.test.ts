import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateTokens, sizeOf, startOf } from "../../src-main/agent/contextBudget.ts";
import { createGate } from "../../src-main/agent/gate.ts";
import { createAgent } from "../../src-main/calling/createAgent.ts";
import { checkArguments } from "../../src-main/calling/validate.ts";
import { scriptedModel } from "../support/scriptedModel.ts";

const tool = (name, text, description = name, parameters = { type: "object", properties: {} }) => ({
  name,
  server: "test",
  description,
  parameters,
  plan: async (input) => ({
    arguments: input,
    effect: "read",
    preview: { title: name },
    fingerprint: "",
    run: async () => ({ text }),
  }),
});

/** The real agent and gate on tools of the test's own. */
function conversationWith(tools, script, contextSize) {
  const model = scriptedModel(script, { contextSize });
  const saved = new Map();
  const save = (item) => saved.set(item.id, item);
  const transcript = { items: () => [...saved.values()], save, stream() {}, savePrompt() {} };
  async function turn(text) {
    const id = crypto.randomUUID();
    const known = [...tools];
    const { signal } = new AbortController();
    const gate = createGate({
      turn: id,
      signal,
      tools: () => known,
      checkArguments,
      save,
      redact: String,
      holdsFileContent: () => false,
      noteFileContent() {},
    });
    save({ kind: "user", id, turn: id, text, attachments: [] });
    const setting = {
      model,
      tools,
      instructions: "",
      listFiles: async () => [],
      addTools: (more) => known.push(...more),
    };
    const ending = await createAgent({}).run({ ...setting, id, gate, transcript, toolChoice: "auto", signal });
    expect(ending).toMatchObject({ outcome: "completed" });
    return transcript.items().filter((item) => item.turn === id);
  }
  return { turn, requests: model.requests };
}

test("B1: in a small window the request and each call with its result are kept, and the cut is shown", async () => {
  const properties = Object.fromEntries(
    Array.from({ length: 36 }, (_, n) => [`p${n}`, { type: "string", description: "word ".repeat(46) }]),
  );
  const big = tool("report", "figure ".repeat(950), "A report", { type: "object", properties });
  const { turn, requests } = conversationWith([big], [[["report", {}]], "Read."], 4096);
  const items = await turn("Give me the report.");
  const { messages, tools } = requests[1];
  expect(estimateTokens(JSON.stringify(tools))).toBeGreaterThan(2900);
  expect(sizeOf(messages) + estimateTokens(JSON.stringify(tools))).toBeLessThan(4096);
  expect(messages.slice(1).map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  expect(messages[1].text).toBe("Give me the report.");
  expect(items.at(-1).leftOut).toMatch(/shown in part/);
});

test("B2: a long result is stored whole, and the model can search or page to any of it", async () => {
  const filler = (length) => "Nothing of note on this line.\n".repeat(length / 30);
  const long = `${filler(120_000)}The vault code is 8841.\n${filler(20_010)}`;
  const toPage = (request) => [
    ["read_result", { result: 1, page: Number(request.messages.at(-1).text.match(/Page (\d+)/)[1]) }],
  ];
  const script = [[["dump", {}]], [["read_result", { result: 1, search: "vault code" }]], toPage, "8841."];
  const { turn, requests } = conversationWith([tool("dump", long)], script, 8192);
  const items = await turn("What is the vault code?");
  expect(items.find(({ kind }) => kind === "call").result).toBe(long);
  expect(requests.slice(1).map(({ messages }) => messages.at(-1).text.includes("8841"))).toEqual([false, true, true]);
  expect(requests[1].tools.map(({ name }) => name)).toContain("read_result");
});

test("a long conversation is shortened seldom, and never loses the request", async () => {
  const { turn, requests } = conversationWith([], Array(60).fill("An answer. ".repeat(30)), 4096);
  let last = [];
  for (let number = 0; number < 60; number++) last = await turn(`Question ${number}`);
  for (const [number, { messages }] of requests.entries()) {
    expect(messages.at(-1).text).toBe(`Question ${number}`);
    expect(sizeOf(messages)).toBeLessThan(4096);
  }
  const restarts = requests
    .slice(1)
    .filter(({ messages }, index) => messages[1].text !== requests[index].messages[1].text);
  expect(restarts.length).toBeGreaterThan(0);
  expect(restarts.length).toBeLessThan(6);
  expect(last.at(-1).leftOut).toMatch(/earlier turns/);
});

test("of many tools at most eight are in view, and the model can ask for more", async () => {
  const tools = [
    ...Array.from({ length: 40 }, (_, n) => tool(`lamp_${n}`, "", "Dims a lamp")),
    tool("brew", "Brewing.", "Makes coffee"),
  ];
  const { turn, requests } = conversationWith(
    tools,
    [[["find_tools", { task: "make coffee" }]], [["brew", {}]], "Brewing."],
    8192,
  );
  const items = await turn("Dim a lamp, then get me a hot drink.");
  const shown = requests.map((request) => request.tools.map(({ name }) => name));
  expect(shown.map((names) => names.includes("brew"))).toEqual([false, true, true]);
  for (const names of shown) expect(names.length).toBeLessThanOrEqual(8);
  expect(items.filter(({ kind }) => kind === "call").map(({ status }) => status)).toEqual(["ok", "ok"]);
});

test("B6: a result is never cut inside a character", () => {
  const text = "天氣𠮷🙂".repeat(200);
  const property = fc.property(
    fc.integer({ min: 5, max: 1000 }),
    (tokens) => startOf(text, tokens).isWellFormed() && text.startsWith(startOf(text, tokens)),
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
