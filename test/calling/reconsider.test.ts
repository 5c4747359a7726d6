import { expect, test } from "vitest";
import { filesIn } from "../support/scratchFolder.ts";
import { approve, testWorkstation } from "../support/testWorkstation.ts";

const calls = (...list) => list.map(([name, input], id) => ({ id: `${id}`, name, arguments: input }));
const fork = (start, odds) => ({ start, odds, callsBefore: 0, inValue: false });
/** A first reply that hesitated at `forks`. */
const hesitant = (list, ...forks) => ({ calls: calls(...list), forks });

async function turnWith(files, request, script) {
  const desk = await testWorkstation({ files, script: [...script, "Done."] });
  const turn = await desk.turn(request, approve);
  expect(desk.model.remaining).toEqual([]);
  return { ...turn, files: filesIn(desk.folder), requests: desk.model.requests };
}

test("a call that would fail gives way to one that the model nearly wrote, and only that one is asked about", async () => {
  const { files, approvals, requests } = await turnWith(
    { "lease.txt": "x", "Filed/a.txt": "a" },
    "put the lease in filed",
    [
      hesitant(
        [["rename_file", { path: "lease.txt", new_name: "Filed/lease.txt" }]],
        fork("far", 0.02),
        fork("near", 0.3),
      ),
      [["move_file", { from: "lease.txt", to: "Filed/" }]],
    ],
  );
  expect(requests.map(({ start }) => start)).toEqual([undefined, "near", undefined]);
  expect(approvals.map(({ tool }) => tool)).toEqual(["move_file"]);
  expect(files).toEqual({ "Filed/lease.txt": "x", "Filed/a.txt": "a" });
});

test("a sound call is not written twice, however much the model hesitated", async () => {
  const { files, items } = await turnWith({ "jobs.txt": "mow\n" }, "add sweep to jobs", [
    hesitant([["add_line", { path: "jobs.txt", line: "sweep" }]], fork("near", 0.99)),
  ]);
  expect(files).toEqual({ "jobs.txt": "mow\nsweep\n" });
  expect(items.filter((item) => "forks" in item)).toEqual([]);
});

test.each([
  [0.5, "paint fence\n"],
  [0.05, "order seeds\n"],
])("losing a line that the request does not point to is weighed against odds of %s", async (odds, left) => {
  const remove = (line) => [["remove_line", { path: "jobs.txt", line }]];
  const { files } = await turnWith(
    { "jobs.txt": "paint fence\norder seeds\n" },
    "the seeds came so drop that from jobs",
    [hesitant(remove("paint fence"), fork("near", odds)), ...(odds > 0.1 ? [remove("order seeds")] : [])],
  );
  expect(files).toEqual({ "jobs.txt": left });
});

test("a missing file is not mended by taking another", async () => {
  const before = { "cover letter.txt": "x" };
  const { files, statuses } = await turnWith(before, "delete my visa letter", [
    hesitant([["delete_file", { path: "visa letter.txt" }]], fork("near", 0.9)),
    [["delete_file", { path: "cover letter.txt" }]],
  ]);
  expect([files, statuses]).toEqual([before, ["error"]]);
});

test("a call that would undo the one before it is left out", async () => {
  const add = ["add_line", { path: "todo.txt", line: "ink" }];
  const { files } = await turnWith({ "todo.txt": "pens\n" }, "put ink on my todo", [
    hesitant([add, ["delete_file", { path: "todo.txt" }]], fork("near", 0.5)),
  ]);
  expect(files).toEqual({ "todo.txt": "pens\nink\n" });
});

test("a copy and an edit of that copy both stand", async () => {
  const { files } = await turnWith({ "a.txt": "n = 1\n" }, "copy a.txt to b.txt and make n 2 there", [
    hesitant(
      [
        ["copy_file", { from: "a.txt", to: "b.txt" }],
        ["edit_file", { path: "b.txt", old_line: "n = 1", new_line: "n = 2" }],
      ],
      fork("near", 0.2),
    ),
  ]);
  expect(files).toEqual({ "a.txt": "n = 1\n", "b.txt": "n = 2\n" });
});

test("a rename to a name that the call before it frees is kept", async () => {
  const { files } = await turnWith({ "a.txt": "old", "b.txt": "new" }, "delete a.txt and give b.txt its name", [
    hesitant(
      [
        ["delete_file", { path: "a.txt" }],
        ["rename_file", { path: "b.txt", new_name: "a.txt" }],
      ],
      fork("near", 0.2),
    ),
  ]);
  expect(files).toEqual({ "a.txt": "new" });
});

test("a flawed edit that leaves a named file unmade is compared with making that file", async () => {
  const { files, requests } = await turnWith({ "gate.txt": "Code: 77\n" }, "save the gate code as pin.txt", [
    hesitant([["edit_file", { path: "gate.txt", old_line: "Code: 77", new_line: "Code:" }]], fork("near", 0.1)),
    [["write_file", { path: "pin.txt", content: "77" }]],
  ]);
  expect(requests[1].toolChoice).toEqual({ name: "write_file" });
  expect(files).toEqual({ "gate.txt": "Code: 77\n", "pin.txt": "77" });
});

test.each([
  ["call my specials menu", "menu", "menu.txt"],
  ["rename specials.txt to menu", "menu", "menu"],
  ["call my specials menu.md", "menu.md", "menu.md"],
  ["take the extension off specials", "specials", "specials"],
])("%s", async (request, newName, result) => {
  const rename = ["rename_file", { path: "specials.txt", new_name: newName }];
  expect((await turnWith({ "specials.txt": "x" }, request, [[rename]])).files).toEqual({ [result]: "x" });
});

test.each([
  ["a.txt should say: book the hall", "Book the hall", "book the hall"],
  ["put wren in a.txt", "Wren", "Wren"],
])("%s", async (request, content, result) => {
  expect((await turnWith({}, request, [[["write_file", { path: "a.txt", content }]]])).files).toEqual({
    "a.txt": result,
  });
});

test.each([
  ["copy menu.txt to old.txt, then take the soup off the menu", "then take the soup off the menu"],
  ["copy menu.txt to old.txt, and leave it where it is", undefined],
])("a local model is asked once for the rest of: %s", async (request, rest) => {
  const script = [[["copy_file", { from: "menu.txt", to: "old.txt" }]], "Done."];
  const desk = await testWorkstation({ files: { "menu.txt": "tea\nsoup\n" }, script });
  desk.model.aside = async () => undefined;
  await desk.turn(request, approve);
  const last = desk.model.requests[1].messages.at(-1);
  expect(last.role === "user" ? last.text.split("Request: ")[1] : undefined).toBe(rest);
});

test.each([
  ["Done. Done.", ""],
  ["Done. It has two lines.", "Done. It has two lines."],
])("after a write, a local model's %j is shown as %j", async (said, shown) => {
  const script = [[["add_line", { path: "menu.txt", line: "soup" }]], said];
  const desk = await testWorkstation({ files: { "menu.txt": "tea\n" }, script });
  desk.model.prepare = async () => {};
  const { items } = await desk.turn("add soup to menu.txt", approve);
  expect(items.findLast((item) => item.kind === "step").text).toBe(shown);
});

test.each([
  ["whats in Uni/results.txt", true],
  ["whats in Uni/fees.txt", false],
])("the model is told whether the file is missing from its folder: %s", async (request, isMissing) => {
  const desk = await testWorkstation({ files: { "Uni/fees.txt": "90", "Uni/map.txt": "north" }, script: ["Well."] });
  await desk.turn(request, approve);
  expect(desk.model.requests[0].messages.at(-1).text.includes("does not exist")).toBe(isMissing);
});

test("steering favours a file name with its spaces, and a setting over its section's heading", async () => {
  const files = { "camera.ini": "[video]\nquality = 70\n" };
  const request = "lower the video quality in camera.ini and note it in bin day.txt";
  const { requests } = await turnWith(files, request, []);
  const likeliest = (tool, name) =>
    requests[0].hints.parameters.find((one) => one.tool === tool && one.name === name).sources[0].text.split("\n");
  expect(likeliest("write_file", "path")).toEqual(expect.arrayContaining(["bin day.txt", "day.txt"]));
  expect(likeliest("edit_file", "old_line")).toEqual(["quality = 70"]);
});
