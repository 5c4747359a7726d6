import { expect, test } from "vitest";
import { filesIn } from "../support/scratchFolder.ts";
import { approve, testWorkstation } from "../support/testWorkstation.ts";

const files = { "plan.txt": "The fair was moved to May.\n" };
const addition = [["add_line", { path: "plan.txt", line: "tent" }]];

/** The scripted model passes for a GGUF, and streams its answers word by word. */
async function ask(requests, script) {
  const desk = await testWorkstation({ files, script });
  const { generate } = desk.model;
  desk.model.aside = async () => undefined;
  desk.model.generate = (request, onDelta, signal) =>
    generate(request, ({ text }) => text.split(/(?= )/).map((word) => onDelta({ field: "text", text: word })), signal);
  let streamed = "";
  desk.subscribe((event) => {
    if (event.type === "item.delta") streamed += event.text;
  });
  let items = [];
  for (const request of requests) ({ items } = await desk.turn(request, approve));
  expect(desk.model.remaining).toEqual([]);
  const stored = items.findLast((item) => item.kind === "step").text;
  return { streamed, stored, plan: filesIn(desk.folder)["plan.txt"], hints: desk.model.requests.at(-1).hints };
}

test("a claim of a change that was never made is not shown, and the model begins another way", async () => {
  const { streamed, stored, hints } = await ask(["ok"], ["I've saved your plan.", "Anything else?"]);
  expect([streamed, stored]).toEqual(["Anything else?", "Anything else?"]);
  expect(hints.unwanted).toContain("I've saved your plan.");
  expect(hints.callWeight).toBe(1);
});

test("the change can then be made after all", async () => {
  const { streamed, plan } = await ask(["add tent to plan.txt"], ["The tent has been added.", addition, "Done."]);
  expect(streamed).toBe("The tent has been… Done.");
  expect(plan).toBe(`${files["plan.txt"]}tent\n`);
});

test.each([
  ["repeats the file", ["when is the fair in plan.txt"], ["It has been moved to May."]],
  ["rewords the request", ["say politely that i moved"], ["I have moved house."]],
  ["is a letter", ["tell the club about my new address"], ["Dear all,\nI have moved."]],
  ["claims nothing", ["when is the fair in plan.txt"], ["I have found it: May."]],
  ["tells of an earlier change", ["add tent to plan.txt", "did you?"], [addition, "Done.", "I added a tent."]],
])("an answer that %s stands", async (_, requests, script) => {
  expect((await ask(requests, script)).stored).toBe(script.at(-1));
});
