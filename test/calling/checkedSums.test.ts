import { expect, test } from "vitest";
import { testWorkstation } from "../support/testWorkstation.ts";

const calculate = (expression) => [["calculate", { expression }]];

/** The scripted model passes for a GGUF, and streams its answers letter by letter. */
async function ask(script) {
  const desk = await testWorkstation({ files: { "harvest.txt": "June 14 kg\nJuly 1,250 kg\n" }, script });
  const { generate } = desk.model;
  desk.model.aside = async () => undefined;
  desk.model.generate = (request, onDelta, signal) =>
    generate(request, ({ text }) => [...text].map((letter) => onDelta({ field: "text", text: letter })), signal);
  let streamed = "";
  desk.subscribe((event) => {
    if (event.type === "item.delta") streamed += event.text;
  });
  const { items, calls } = await desk.turn("how much is in harvest.txt");
  expect(desk.model.remaining).toEqual([]);
  const stored = items.flatMap((item) => (item.kind === "step" ? item.text : [])).join("");
  return { streamed, stored, results: calls.map(({ result }) => result) };
}

test("a wrong sum done in the model's head is never shown, and is calculated instead", async () => {
  expect(await ask(["In all 1,274 kg.", calculate("14 + 1250"), "It is 1264 kg."])).toEqual({
    streamed: "In all …It is 1264 kg.",
    stored: "It is 1264 kg.",
    results: ["14 + 1250 = 1264"],
  });
});

test.each([
  ["holds only numbers that were shown", "June had 14 kg and July 1250", []],
  ["holds a small count", "There are 2 months.", []],
  ["is long prose", `Pick them by 2031. ${"Dig deep. ".repeat(30)}`, []],
  ["its calculation confirms", "In all 1,264 kg.", [calculate("14 + 1250")]],
  ["comes with a calculation that fails", "In all 1,274 kg.", [calculate("14 kilos and 1250 more")]],
  ["no shown numbers add up to", "Potatoes came in 1586.", [calculate("1500 + 86")]],
])("an answer that %s stands", async (_, answer, rest) => {
  expect(await ask([answer, ...rest])).toEqual({ streamed: answer, stored: answer, results: [] });
});
