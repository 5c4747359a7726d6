import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { watchRepeats } from "../../src-main/agent/repeats.ts";
import { filesIn } from "../support/scratchFolder.ts";
import { approve, deny, testWorkstation } from "../support/testWorkstation.ts";

const write = ["write_file", { path: "a.txt", content: "x" }];
const read = (path) => ["read_file", { path }];
const lastText = (request) => request.messages.at(-1).text;

test("the app shows the model the files that a request means, as visible reads", async () => {
  const desk = await testWorkstation({
    files: { "Home/Boiler.txt": "Serviced in June", "other.txt": "x", ".env": "boiler=secret" },
    script: ["June."],
  });
  const { items } = await desk.turn("when was the boiler serviced");
  expect(items.filter(({ kind }) => kind === "call")).toMatchObject([
    { step: null, tool: "read_file", arguments: { path: "Home/Boiler.txt" }, status: "ok" },
  ]);
  expect(lastText(desk.model.requests[0])).toMatch(/Serviced in June[\s\S]*when was the boiler serviced$/);
  expect(JSON.stringify(desk.model.requests)).not.toContain("secret");
});

test("A9: a write that was cut off writes nothing, and the conversation goes on after a restart", async () => {
  const cutOff = {
    finish: "length",
    calls: [{ id: "1", name: "write_file", arguments: {}, malformed: "The call was cut off before its end." }],
  };
  const first = await testWorkstation({ script: [cutOff] });
  const { approvals, record } = await first.turn("Write it.", approve);
  expect([approvals, filesIn(first.folder), record.outcome]).toEqual([[], {}, "stopped"]);
  await first.close();

  const path = join(first.folder, "a.txt");
  const second = await testWorkstation({
    dataFolder: first.dataFolder,
    script: [[["write_file", { path, content: "half and whole" }]], "Written."],
  });
  await second.turn("continue", approve, { conversation: first.conversation });
  expect(JSON.stringify(second.model.requests[0].messages)).toContain("cut off");
  expect(filesIn(first.folder)).toEqual({ "a.txt": "half and whole" });
});

test("A10: nine identical writes in one reply ask once", async () => {
  const desk = await testWorkstation({
    files: { "log.txt": "" },
    script: [Array(9).fill(["add_line", { path: "log.txt", line: "x" }]), "Added."],
  });
  const { approvals, statuses } = await desk.turn("Add it.", approve);
  expect([approvals.length, statuses.length, filesIn(desk.folder)]).toEqual([1, 9, { "log.txt": "x\n" }]);
});

test("A10: two reads that alternate for ever stop the turn early, with the reason", async () => {
  const script = Array.from({ length: 20 }, (_, index) => [read(index % 2 ? "a.txt" : "b.txt")]);
  const desk = await testWorkstation({ files: { "a.txt": "a", "b.txt": "b" }, script });
  const { record } = await desk.turn("Look.");
  expect(record).toMatchObject({ outcome: "stopped", reason: expect.stringContaining("repeating"), callsRun: 2 });
  expect(desk.model.requests.map(({ toolChoice }) => toolChoice)).toEqual(["auto", "auto", "auto", "none"]);
});

test("A10: a denied call is not asked again", async () => {
  const desk = await testWorkstation({ script: Array(20).fill([write]) });
  const { approvals, record } = await desk.turn("Write.", deny);
  expect([approvals.length, record.outcome, filesIn(desk.folder)]).toEqual([1, "stopped", {}]);
});

test("A10: reading again after a write is allowed", async () => {
  const script = [[read("l.txt")], [["add_line", { path: "l.txt", line: "2" }]], [read("l.txt")], "Two."];
  const { calls } = await (await testWorkstation({ files: { "l.txt": "1\n" }, script })).turn("Go.", approve);
  expect(calls.at(-1)).toMatchObject({ status: "ok", result: "1\n2\n" });
});

test("errors go back to the model three times, and then it must answer", async () => {
  const script = [[["shred", {}]], [["read_file", {}]], [read("no.txt")], [read("none.txt")], "I cannot."];
  const desk = await testWorkstation({ script });
  expect((await desk.turn("Go.")).record.outcome).toBe("completed");
  const { requests } = desk.model;
  expect(requests.slice(1, 4).map(lastText)).toEqual(
    [/no tool named shred/, /path is missing/, /does not exist/].map((text) => expect.stringMatching(text)),
  );
  expect(requests.at(-1).toolChoice).toBe("none");
});

test("a turn has a step limit", async () => {
  const script = Array.from({ length: 30 }, (_, index) => [["search_files", { text: `word${index}` }]]);
  const { record, calls } = await (await testWorkstation({ script })).turn("Go.");
  expect([calls.length, record.reason]).toEqual([20, expect.stringContaining("20 steps")]);
});

test("A16: a plain answer asks nothing, and two actions are both proposed", async () => {
  const desk = await testWorkstation({
    files: { "b.txt": "b" },
    script: ["Hello!", [write, ["delete_file", { path: "b.txt" }]], "Both."],
  });
  expect((await desk.turn("Hello")).approvals).toEqual([]);
  expect((await desk.turn("Do both.", approve)).rounds.map((round) => round.length)).toEqual([2]);
  expect(filesIn(desk.folder)).toEqual({ "a.txt": "x" });
});

test("B4: every prompt begins with the one before it, whatever the clock says", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const later = (reply) => () => {
    vi.setSystemTime(Date.now() + 36 * 3600 * 1000);
    return reply;
  };
  const desk = await testWorkstation({
    files: { "b.txt": "b" },
    script: [[read("b.txt")], [write], "Written.", "Welcome."].map(later),
  });
  await desk.turn("Copy what b.txt says.", approve);
  await desk.turn("Thanks.").finally(() => vi.useRealTimers());
  const { requests } = desk.model;
  expect(requests).toHaveLength(4);
  for (const [index, { messages, tools }] of requests.slice(0, -1).entries()) {
    expect(requests[index + 1].messages.slice(0, messages.length)).toEqual(messages);
    expect(requests[index + 1].tools).toEqual(tools);
  }
});

test("the first step takes the tool choice, and an unknown pinned tool fails the turn by name", async () => {
  const desk = await testWorkstation({ script: [[["current_date", {}]], "Today."] });
  await desk.turn("Date?", deny, { toolChoice: { name: "current_date" } });
  expect(desk.model.requests.map(({ toolChoice }) => toolChoice)).toEqual([{ name: "current_date" }, "auto"]);
  const { record } = await desk.turn("Again.", deny, { toolChoice: { name: "sundial" } });
  expect(record).toMatchObject({ outcome: "failed", reason: expect.stringContaining("sundial") });
});

test("a call with a guessed value waits for the read before it, and is then asked for again", async () => {
  const guessed = { name: 1, arguments: { content: 0.1 } };
  const calls = [
    { id: "1", name: "read_file", arguments: { path: "b.txt" } },
    { id: "2", name: "write_file", arguments: { path: "a.txt", content: "guess" }, confidence: guessed },
  ];
  const desk = await testWorkstation({ files: { "b.txt": "x" }, script: [{ calls }, [write], "Done."] });
  const { approvals } = await desk.turn("Go on.", approve);
  expect(desk.model.requests.map(({ toolChoice }) => toolChoice)).toEqual(["auto", { name: "write_file" }, "auto"]);
  expect([approvals.length, filesIn(desk.folder)]).toEqual([1, { "a.txt": "x", "b.txt": "x" }]);
});

test("a small table is shown with its totals", async () => {
  const desk = await testWorkstation({ files: { "fuel.csv": "day,paid\nMon,12\nTue,30\n" }, script: ["42."] });
  await desk.turn("what did fuel cost");
  expect(lastText(desk.model.requests[0])).toMatch(/Tue,30.*Total paid of all 2 rows: 42/s);
});

test("A10: two server calls that alternate with the same results are stopped", () => {
  const repeats = watchRepeats();
  const refusals = ["a", "b", "a", "b", "a"].map((tool) => {
    const [call] = repeats.screen([{ tool, server: "s", arguments: {} }]);
    repeats.record([call], [{ ...call, status: "ok", effect: "unknown", result: tool }]);
    return Boolean(call.refusal);
  });
  expect(refusals).toEqual([false, false, false, false, true]);
});

test("the model is told when the user edited its arguments", async () => {
  const desk = await testWorkstation({ script: [[write], "Done."] });
  const answers = [{ decision: "edit", arguments: { path: "b.txt", content: "y" } }, { decision: "approve" }];
  await desk.turn("Write it.", () => answers.shift());
  expect(lastText(desk.model.requests[1])).toContain("user edited");
});
