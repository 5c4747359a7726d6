import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { peerLoop, startPeerAgent } from "../../bench/sides/startPeerAgent.ts";
import { readChanges, resetWorkspace } from "../../bench/sides/workspace.ts";
import { delta, fakeEndpoint, finished } from "../remote/fakeEndpoint.ts";

const calling = (name, input) => [
  delta({ tool_calls: [{ index: 0, function: { name, arguments: JSON.stringify(input) } }] }),
  ...finished("tool_calls"),
];

test("the peer's loop runs file and MCP tools, hands back errors, and has a step limit", async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "deskhand-peer-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const workspace = { files: join(root, "files"), scratch: join(root, "scratch") };
  const files = { "a.txt": "A", "kept/b.txt": "B" };
  resetWorkspace(workspace, files);
  const { url, requests } = await fakeEndpoint([
    calling("move_file", { from: "a.txt", to: "kept/a.txt" }),
    calling("move_file", {}),
    calling("read_graph", {}),
    [delta({ content: "Moved." }), ...finished()],
    ...Array(peerLoop.steps).fill(calling("read_file", { path: "kept/b.txt" })),
  ]);
  const agent = await startPeerAgent({ client: new OpenAI({ baseURL: url, apiKey: "k" }) }, workspace, ["memory"]);
  onTestFinished(agent.stop);

  expect(await agent.ask("Move it")).toMatchObject({
    text: "Moved.",
    calls: [{ status: "ok" }, { status: "error" }, { status: "ok" }],
  });
  expect(requests[3].body.messages.at(-1).content).toContain("entities");
  expect(readChanges(workspace, files)).toEqual({ "a.txt": null, "kept/a.txt": "A" });
  resetWorkspace(workspace, files);
  expect(readChanges(workspace, files)).toEqual({});
  expect((await agent.ask("Read it")).error).toContain("step limit");
});
