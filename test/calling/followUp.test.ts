import { expect, test, vi } from "vitest";
import { findFilesAfter } from "../../src-main/calling/followUp.ts";
import { filesIn } from "../support/scratchFolder.ts";
import { approve, testWorkstation } from "../support/testWorkstation.ts";

const files = {
  "errands.txt": "post office\nchemist\n",
  "chucks.txt": "Three-jaw, for the lathe",
  "Kitchen/omelette.txt": "Eggs and chives",
  "Garage/mower.txt": "Blade sharpened",
  "Garage/ladder.txt": "Lent to a neighbour",
};

/** What is looked up for the last request. */
async function lookedUp(requests, script = requests.map(() => "The post office and the chemist.")) {
  const desk = await testWorkstation({ files, script });
  let items = [];
  for (const request of requests) ({ items } = await desk.turn(request, approve));
  const { turn } = items.findLast((item) => item.kind === "user");
  return items.flatMap((item) => (item.kind === "call" && item.turn === turn && !item.step ? item.arguments.path : []));
}

test.each([
  ["add eggs too", ["errands.txt"]],
  ["add eggs", ["errands.txt", "Kitchen/omelette.txt"]],
  ["and what needs chives?", ["errands.txt", "Kitchen/omelette.txt"]],
  ["chuck it", ["errands.txt"]],
  ["把它删了", ["errands.txt"]],
  ["move it to garage", ["errands.txt", "Garage"]],
  ["copy that as spare.txt", ["errands.txt"]],
  ["add that to the mower note", ["Garage/mower.txt", "errands.txt"]],
  ["find the mower note and delete it", ["Garage/mower.txt"]],
  ["and the ladder?", ["Garage/ladder.txt"]],
  ["also delete spare.txt", []],
  ["delete spare.txt, I never use it", []],
  ["thanks", []],
  ["What is the capital of Peru?", []],
])("after a question about a file, %j", async (request, expected) => {
  expect(await lookedUp(["what is in errands.txt", request])).toEqual(expected);
});

test("a follow-up reads the start of each file once", async () => {
  const entries = Object.keys(files).map((path) => ({ path, isFolder: false, bytes: 10 }));
  const peekFile = vi.fn(async (path) => files[path]);
  await findFilesAfter(["errands.txt"], "add eggs too", { listFiles: async () => entries, peekFile });
  expect(peekFile.mock.calls.flat()).toEqual(Object.keys(files));
});

test("the file in hand is the one that the answer came from, and stays over a word of thanks", async () => {
  const requests = ["mower or ladder, which was lent?", "thanks", "delete it"];
  expect(await lookedUp(requests, ["The one lent to a neighbour.", "Welcome.", "No."])).toEqual(["Garage/ladder.txt"]);
});

test.each([
  [["rename_file", { path: "Garage/mower.txt", new_name: "lawn.txt" }], ["Garage/lawn.txt"]],
  [["move_file", { from: "Garage/mower.txt", to: "Kitchen" }], ["Kitchen/mower.txt"]],
  [["delete_file", { path: "Garage/mower.txt" }], []],
])("the file in hand is followed through %j", async (call, expected) => {
  expect(await lookedUp(["deal with mower.txt", "show it"], [[call], "Done.", "Here."])).toEqual(expected);
});

test.each([
  ["a.md", "# Jobs\n* mow\n", "add sweep to a.md", "* sweep"],
  ["a.md", "- [x] mow", "add sweep to a.md", "- [ ] sweep"],
  ["a.md", "- mow\n", 'add the line "sweep" to a.md', "sweep"],
  ["a.txt", "- mow\nThe end\n", "add sweep to a.txt", "sweep"],
  ["a.yml", "- mow\n", "add sweep to a.yml", "sweep"],
])("%s holds %j, and %j adds %j", async (path, text, request, added) => {
  const script = [[["add_line", { path, line: "sweep" }]], "Done."];
  const desk = await testWorkstation({ files: { [path]: text }, script });
  await desk.turn(request, approve);
  expect(filesIn(desk.folder)[path].trimEnd()).toBe(`${text.trimEnd()}\n${added}`);
});
