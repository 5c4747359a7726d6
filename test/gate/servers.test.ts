import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, test } from "vitest";
import { listen } from "../support/listen.ts";
import { filesIn } from "../support/scratchFolder.ts";
import { approve, deny, testWorkstation } from "../support/testWorkstation.ts";

const token = "token-5f3a9c1e7b";
const lookUp = ["look_up", {}];

/** A workstation with one server on the network, whose only tool runs `onCall`. */
async function withServer(script, onCall = () => "found") {
  const counter = { calls: 0 };
  const url = await listen(async (request, response) => {
    const server = new McpServer({ name: "library", version: "1" });
    server.registerTool("look_up", { description: "Look up a word." }, async () => ({
      content: [{ type: "text", text: await onCall(++counter.calls) }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  const transport = { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
  const access = { confined: true, folders: [], write: false, network: false };
  const servers = [{ name: "library", enabled: true, transport, access }];
  const workstation = await testWorkstation({ script, servers, files: { "a.txt": `My key is ${token}` } });
  const mark = () => workstation.invoke("servers.setTool", { server: "library", tool: "look_up", markedRead: true });
  return { ...workstation, counter, mark };
}

test("an MCP tool asks until it is marked as a read, and again once the conversation holds file content", async () => {
  const script = [[lookUp], "1", [lookUp], "2", [["read_file", { path: "a.txt" }]], [lookUp], "3", [lookUp], "4"];
  const { turn, mark, counter, invoke } = await withServer(script);
  const first = await turn("Go", approve);
  expect([first.approvals.length, counter.calls, first.record.irreversible.length]).toEqual([1, 1, 1]);
  await mark();
  expect([(await turn("Go")).approvals.length, counter.calls]).toEqual([0, 2]);
  const lapsed = await turn("Go", deny);
  expect([lapsed.approvals[0].reason, counter.calls]).toEqual([expect.stringContaining("network"), 2]);
  const { id } = await invoke("conversations.create", {});
  expect([(await turn("Go", deny, { conversation: id })).approvals.length, counter.calls]).toEqual([0, 3]);
});

test("D9: a server's token reaches neither the model nor the database, whichever tool shows it", async () => {
  const { turn, model, dataFolder } = await withServer(
    [[lookUp, ["read_file", { path: "a.txt" }]], "Done."],
    () => token,
  );
  expect((await turn("Go", approve)).calls.map(({ result }) => result)).toEqual(["••••••••", "My key is ••••••••"]);
  expect(JSON.stringify([model.requests, filesIn(dataFolder)])).not.toContain(token);
});

test("Stop during a server's call marks its outcome as unknown", async () => {
  const workstation = await withServer([[lookUp]], () => {
    workstation.invoke("turns.stop", { conversation: workstation.conversation });
    return new Promise(() => {});
  });
  const { calls, record } = await workstation.turn("Go", approve);
  expect(calls).toMatchObject([{ status: "interrupted", result: expect.stringContaining("unknown") }]);
  expect(record).toMatchObject({ outcome: "stopped", irreversible: ["Run look_up on library"] });
  expect(workstation.counter.calls).toBe(1);
});

test("a step's reads run at the same time", async () => {
  const laterRead = Promise.withResolvers();
  const script = [[lookUp, ["read_file", { path: "a.txt" }]], "Done."];
  const { turn, mark, subscribe } = await withServer(script, () => laterRead.promise);
  subscribe(({ item }) => item?.tool === "read_file" && item.status === "ok" && laterRead.resolve("found"));
  await mark();
  expect((await turn("Go")).statuses).toEqual(["ok", "ok"]);
});

test("trying a tool by hand passes the gate, and a server that is off here is not offered", async () => {
  const { invoke, subscribe, counter, conversation } = await withServer([]);
  const answers = [deny(), approve()];
  subscribe(
    ({ approvals }) => approvals && invoke("approvals.answer", { id: approvals[0].id, answer: answers.shift() }),
  );
  const attempt = async () => (await invoke("tools.try", { server: "library", tool: "look_up", arguments: {} })).status;
  expect([await attempt(), counter.calls, await attempt(), counter.calls]).toEqual(["denied", 0, "ok", 1]);
  const servers = async () => (await invoke("tools.list", { conversation })).flatMap(({ server }) => server ?? []);
  expect(await servers()).toEqual(["library"]);
  await invoke("conversations.update", { conversation, changes: { serversOff: ["library"] } });
  expect(await servers()).toEqual([]);
});
