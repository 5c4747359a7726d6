// An MCP server without an SDK, so that it can misbehave. Its first argument picks how.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const mode = process.argv[2];
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const answers = new Map();
const held = [];
const cancelled = [];
let lookup = { description: "Looks a word up." };

const tools = {
  whoami: () => process.env.WHO ?? "nobody",
  lookup: () => "found",
  erase: () => "erased",
  raw: ({ result }) => result,
  huge: ({ bytes }) => "x".repeat(bytes),
  read: ({ path }) => readFileSync(path, "utf8"),
  list: ({ path }) => readdirSync(path).join(),
  write: ({ path }) => writeFileSync(path, "written") ?? "written",
  get: async ({ url }) => (await fetch(url)).text(),
  env: () => JSON.stringify(process.env),
  change({ definition, notify }) {
    lookup = definition;
    if (notify) send({ method: "notifications/tools/list_changed" });
    return "changed";
  },
  chatter() {
    process.stdout.write('Listening for requests\n{"level":"info"}\n');
    return "done";
  },
  async flood() {
    for (let line = 0; line < 5000; line++) process.stderr.write(`${line} ${"noise ".repeat(200)}\n`);
    await new Promise((resolve) => process.stderr.write(`${"y".repeat(3_000_000)}\nlast words\n`, resolve));
    process.stdout.write("no newline here ");
    return "still here";
  },
  hold: (_, progressToken) => new Promise((resolve) => held.push({ resolve, progressToken })),
  nudge({ finish }) {
    for (const { resolve, progressToken } of held) {
      if (finish) resolve("finished");
      else send({ method: "notifications/progress", params: { progressToken, progress: 1, total: 2 } });
    }
    return `${held.length} held, ${cancelled.length} cancelled`;
  },
  crash({ path }) {
    if (path) appendFileSync(path, "ran\n");
    process.exit(3);
  },
  ask(params) {
    const id = `question ${answers.size}`;
    send({ id, method: "elicitation/create", params });
    return new Promise((resolve) => answers.set(id, (reply) => resolve(JSON.stringify(reply))));
  },
  async leak(_, progressToken) {
    const token = process.env.API_TOKEN;
    const halves = [token.slice(0, 9), token.slice(9)];
    process.stderr.write(`using ${halves[0]}`);
    await pause(50);
    process.stderr.write(`${halves[1]} now\n`);
    send({ method: "notifications/message", params: { level: "info", data: { token } } });
    send({ method: "notifications/progress", params: { progressToken, progress: 1, message: token } });
    await pause(50);
    const content = [`whole ${token}`, `split ${halves[0]}`, halves[1]].map((text) => ({ type: "text", text }));
    return { content, structuredContent: { token } };
  },
};

function listTools(cursor) {
  const extras = {
    lookup,
    erase: { annotations: { readOnlyHint: false } },
    leak: { description: process.env.API_TOKEN },
  };
  const all = Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" }, ...extras[name] }));
  const page = Number(cursor ?? 0);
  if (mode === "malformed") return { tools: [{ name: "broken", inputSchema: "none" }, null, ...all] };
  if (mode === "nulls")
    return {
      tools: all.map(({ name }) => ({ name, description: null, annotations: null, inputSchema: {} })),
      nextCursor: null,
    };
  if (mode === "paged") return { tools: [all[page]], nextCursor: page + 1 < all.length ? `${page + 1}` : undefined };
  if (mode === "endless") return { tools: page ? [] : all, nextCursor: `${page + 1}` };
  return { tools: all };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: mode === "newer" ? "2026-07-28" : protocolVersion,
    capabilities: { tools: { listChanged: true }, logging: {} },
    serverInfo: { name: "test", version: "1" },
  }),
  "tools/list": (params) => listTools(params?.cursor),
  async "tools/call"({ name, arguments: input, _meta }) {
    const result = await tools[name](input, _meta?.progressToken);
    return typeof result === "string" ? { content: [{ type: "text", text: result }] } : result;
  },
  "notifications/cancelled": ({ requestId }) => cancelled.push(requestId),
};

if (mode === "dying") throw new Error(`The token ${process.env.API_TOKEN} was rejected`);
if (mode === "stubborn") {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}
if (mode === "silent") console.error("Enter your password:");

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (mode === "silent") return;
  if (mode === "refusing") {
    const data = { supported: ["2026-07-28"], requested: params.protocolVersion };
    return send({ id, error: { code: -32022, message: "Unsupported protocol version", data } });
  }
  if (!method) return answers.get(id)(result);
  try {
    const reply = await methods[method]?.(params);
    if (id !== undefined) send({ id, result: reply ?? {} });
  } catch (error) {
    send({ id, error: { code: -32603, message: error.message } });
  }
});
