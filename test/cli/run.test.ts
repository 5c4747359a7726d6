import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { filesIn, scratchFolder } from "../support/scratchFolder.ts";
import { driveCli } from "./driveCli.ts";

const write = (path, content = "new") => ["write_file", { path, content }];
const approving = { onLine: ({ type, id }, { send }) => type === "approval" && send({ id, decision: "approve" }) };
const toolNames = (request) => (request.tools ?? []).map((tool) => tool.function.name);

function serverConfig() {
  const words = { command: process.execPath, args: [join(import.meta.dirname, "wordServer.mjs")], sandbox: false };
  const mcpServers = {
    words: { ...words, env: { ELECTRON_RUN_AS_NODE: "1" } },
    broken: { command: "no-such-program" },
  };
  return join(scratchFolder({ "mcp.json": JSON.stringify({ mcpServers }) }), "mcp.json");
}

test("a JSON turn asks, obeys each answer and reports; it can be continued and undone", async () => {
  const folder = scratchFolder({ "notes.txt": "A" });
  const { run, deskhand, requests } = await driveCli([[write("a.txt"), write("b.txt")], "One is made.", "Still here."]);
  const { code, lines, done } = await run(["--json", "--folder", folder, "Work from notes.txt"], {
    onLine: ({ type, id, arguments: input }, { send }) =>
      type === "approval" &&
      send({ id, ...(input.path === "a.txt" ? { decision: "approve" } : { decision: "deny", note: "Too many" }) }),
  });
  expect(code).toBe(0);
  expect(lines.find(({ type }) => type === "approval")).toMatchObject({
    tool: "write_file",
    arguments: { path: "a.txt", content: "new" },
    preview: expect.stringMatching(/Create a\.txt.*\+new/s),
  });
  expect(lines.at(-1)).toMatchObject({
    type: "done",
    text: "One is made.",
    offered: expect.arrayContaining(["read_file", "write_file", "move_file", "delete_file"]),
    calls: [
      { tool: "write_file", server: null, arguments: { path: "a.txt" }, status: "ok" },
      { tool: "write_file", server: null, arguments: { path: "b.txt" }, status: "denied" },
    ],
    lookups: expect.arrayContaining([expect.objectContaining({ arguments: { path: "notes.txt" } })]),
    usage: { promptTokens: 200, evaluatedTokens: 200, generatedTokens: 14 },
  });
  expect(filesIn(folder)).toEqual({ "notes.txt": "A", "a.txt": "new" });
  expect(requests[1]).toMatchObject({ model: "fake", authorization: "Bearer test-key" });
  expect(requests[1].messages.at(-1).content).toContain("Too many");

  const next = await run(["--json", "--continue", done.conversation, "And now?"]);
  expect(next.done).toMatchObject({ conversation: done.conversation, text: "Still here.", calls: [] });
  expect(JSON.stringify(requests[2].messages)).toContain("One is made.");
  expect(toolNames(requests[2])).not.toContain("read_file");

  writeFileSync(join(folder, "a.txt"), "mine");
  expect(await deskhand(["undo", done.conversation])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/a\.txt.*--force/s),
  });
  expect(filesIn(folder)["a.txt"]).toBe("mine");
  expect((await deskhand(["undo", done.conversation, "--force"])).code).toBe(0);
  expect(filesIn(folder)).toEqual({ "notes.txt": "A" });
});

test("the end of input denies, and so does a decision that is not one", async () => {
  const folder = scratchFolder();
  const { run } = await driveCli([[write("a.txt")], "No.", [write("a.txt")], "No."]);
  const vague = { onLine: ({ type, id }, { send }) => type === "approval" && send({ id, decision: "always" }) };
  for (const options of [{}, vague]) {
    expect(await run(["--json", "--folder", folder, "Go"], options)).toMatchObject({
      code: 0,
      done: { calls: [{ status: "denied" }] },
    });
  }
  expect(filesIn(folder)).toEqual({});
});

test("the first folder is where relative paths start; with nothing said after a write, the record is the answer", async () => {
  const [first, second] = [scratchFolder(), scratchFolder()];
  const { run } = await driveCli([[write("a.txt"), write(join(second, "b.txt"))], " "]);
  const { done } = await run(["--json", "--read-only-folder", first, "--folder", second, "Go"], approving);
  expect(done).toMatchObject({
    calls: [{ status: "error" }, { status: "ok" }],
    text: expect.stringMatching(/^Created .*b\.txt\.$/),
  });
  expect([filesIn(first), filesIn(second)]).toEqual([{}, { "b.txt": "new" }]);
});

test("JSON prompts sent all at once each get a conversation, in order, past a line that is not JSON", async () => {
  const { run, requests } = await driveCli(["One.", "Two."]);
  const { code, lines } = await run(["--json"], { input: '{"prompt":"first"}\r\noops\n\n{"prompt":"second"}' });
  const done = lines.filter(({ type }) => type === "done");
  expect([code, done.map(({ text }) => text)]).toEqual([0, ["One.", "Two."]]);
  expect(lines.filter(({ type }) => type === "error")).toHaveLength(1);
  expect(done[0].conversation).not.toBe(done[1].conversation);
  expect(JSON.stringify(requests[1].messages)).not.toContain("One.");
});

test("servers start before the turn, a pinned tool is sent, and a server's question is passed on", async () => {
  const { run, requests } = await driveCli([[["define", { word: "desk" }]], [["sign_up", {}]], "Done."]);
  const { done, stderr } = await run(["--json", "--mcp-config", serverConfig(), "--tool-choice", "define", "Go"], {
    onLine: (line, { send }) =>
      line.type === "question"
        ? send({ id: line.id, action: "accept", content: { age: 7 } })
        : approving.onLine(line, { send }),
  });
  expect(toolNames(requests[0])).toContain("define");
  expect(done.calls[0]).toMatchObject({ tool: "define", server: "words", status: "ok", result: "Look-up 1: desk" });
  expect(done.calls[1].result).toContain('"age":7');
  expect(stderr).toMatch(/server broken is not available.*no-such-program/);
});

test.each(["SIGINT", "SIGTERM"])("%s stops the turn, which still reports", async (signal) => {
  const { run } = await driveCli([null]);
  let sent = false;
  const { code, done } = await run(["--json", "Go"], {
    onLine: ({ type }, { child }) => (sent ||= type === "text" && child.kill(signal)),
  });
  expect([code, done.outcome]).toEqual([1, "stopped"]);
  expect(done.text).toContain("Thinking it over");
});

test("D12: killed with a question open, the call shows as interrupted and never runs", async () => {
  const folder = scratchFolder();
  const { run, requests } = await driveCli([[write("a.txt")], "Fine."]);
  const killed = await run(["--json", "--folder", folder, "Go"], {
    onLine: ({ type }, { child }) => type === "approval" && child.kill("SIGKILL"),
  });
  const { conversation } = killed.lines.find(({ type }) => type === "started");
  expect(await run(["--json", "--folder", folder, "--continue", conversation, "Hi"], approving)).toMatchObject({
    code: 0,
    done: { calls: [] },
  });
  expect(JSON.stringify(requests[1].messages)).toContain("Interrupted before");
  expect(filesIn(folder)).toEqual({});
});

test("processes that start together on a new data folder all succeed", async () => {
  const { run } = await driveCli(Array(3).fill("Hello."));
  const results = await Promise.all([1, 2, 3].map(() => run(["--json", "Hi"])));
  expect(results).toMatchObject(Array(3).fill({ code: 0, done: { text: "Hello." } }));
});

test("a failed turn exits with 1 and says why", async () => {
  const { run, deskhand } = await driveCli([401]);
  expect(await run(["--json", "Hi"])).toMatchObject({
    code: 1,
    done: { outcome: "failed", reason: expect.stringMatching(/401|key/) },
  });
  expect(await deskhand(["run", "--json", "--model", "missing.gguf", "Hi"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("missing.gguf"),
  });
});

test.each([
  [["--yes", "Hi"], /unknown option/],
  [["two", "prompts"], /too many arguments/],
  [[" "], /prompt is empty/],
  [["--folder", "no-such-folder", "Hi"], /no such folder/],
  [["--mcp-config", "no-such.json", "Hi"], /no-such\.json/],
  [["--tool-choice", "no_such_tool", "Hi"], /no_such_tool.*Choose from/],
  [["--continue", "no-such-id", "Hi"], /no conversation/],
  [["--context-size", "lots", "Hi"], /whole number/],
  [["--endpoint", "localhost", "Hi"], /http:/],
])("bad usage exits with 2 and prints nothing on standard output: %j", async (words, message) => {
  const { run, requests } = await driveCli();
  expect(await run(["--json", ...words])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect(requests).toEqual([]);
});

test("--version prints the version", async () => {
  const { deskhand } = await driveCli();
  expect(await deskhand(["--version"])).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
});

test("D10: the chat shows a diff whole with hidden characters marked, and loses no line that came early", async () => {
  const folder = scratchFolder();
  const long = "x".repeat(400);
  const script = [
    [write("a\u202E.txt", `${long}\x1b[2K`), write("b.txt"), write("c.txt")],
    "Made \x1b]0;it\x07",
    "Bye.",
  ];
  const { run, requests } = await driveCli(script);
  const { code, stdout } = await run(["--folder", folder], { input: "Go\nn not that name\ny\nyesterday was fine\n" });
  expect(code).toBe(0);
  expect(stdout).toContain("Create a⟨U+202E⟩.txt");
  expect(stdout).toContain(`+${long}⟨U+001B⟩[2K`);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(filesIn(folder)).toEqual({ "b.txt": "new" });
  expect(JSON.stringify(requests[2].messages)).toMatch(/not that name.*yesterday was fine/);
});

test("the terminal lets a person edit the arguments and fill a server's form", async () => {
  const folder = scratchFolder();
  const { run, requests } = await driveCli([[write("a.txt")], [["sign_up", {}]], "Done."]);
  const input = 'e\n{"path":"b.txt"}\ny\ny\ny\n7\n';
  expect((await run(["--folder", folder, "--mcp-config", serverConfig(), "Sign up"], { input })).code).toBe(0);
  expect(filesIn(folder)).toEqual({ "b.txt": "new" });
  expect(requests[2].messages.at(-1).content).toContain('"age":7');
});
