import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEvent } from "../../src-main/protocol/applyEvent.ts";
import { splitBlocks } from "../../src-renderer/transcript/splitBlocks.ts";

const step = (id, status, text = "", createdAt = 10) => ({
  kind: "step",
  id,
  turn: "t",
  createdAt,
  status,
  text,
  thinking: "",
});
const saved = (conversation, item) => ({ type: "item.saved", conversation, item });
const delta = (conversation, item, text) => ({ type: "item.delta", conversation, item, field: "text", text });
const viewOf = (items, hasEarlier = false) => ({
  conversations: [],
  running: [],
  approvals: [],
  streams: {},
  page: { conversation: "a", items, hasEarlier },
});

test("deltas gather for any conversation until their step is complete", () => {
  const events = [saved("b", step("s", "streaming")), delta("b", "s", "Hel"), delta("b", "s", "lo")];
  const view = events.reduce(applyEvent, viewOf([]));
  expect(view.streams.s.text).toBe("Hello");
  expect(view.page.items).toEqual([]);
  expect(applyEvent(view, saved("b", step("s", "complete", "Hello"))).streams).toEqual({});
});

test("a changed item keeps its place, and one from a page that is not loaded stays out", () => {
  const view = viewOf([step("1", "streaming"), step("2", "complete")], true);
  const events = [
    saved("a", step("1", "complete", "new")),
    saved("a", step("old", "complete", "", 5)),
    saved("a", step("3", "complete")),
  ];
  expect(events.reduce(applyEvent, view).page.items.map(({ id, text }) => id + text)).toEqual(["1new", "2", "3"]);
  expect(view.page.items[0].text).toBe("");
});

test("an event that the snapshot already holds changes nothing", () => {
  const events = [
    { type: "conversation.saved", conversation: { id: "a", updatedAt: 1 } },
    { type: "turn.started", conversation: "a", turn: "t" },
    { type: "approvals.asked", approvals: [{ id: "x" }] },
    saved("a", step("1", "complete")),
  ];
  const view = events.reduce(applyEvent, viewOf([]));
  expect(events.reduce(applyEvent, view)).toEqual(view);
});

test("Markdown is split between blocks, never inside a fence, and nothing is lost", () => {
  expect(splitBlocks("One\n\n````\n```\n\ncode\n````\n\n- a\n\n  b")).toEqual([
    "One\n\n",
    "````\n```\n\ncode\n````\n\n",
    "- a\n\n  b",
  ]);
  const markdown = fc.array(fc.constantFrom("\n", "\n\n", "```", "~~~", " ", "word")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(markdown, (text) => splitBlocks(text).join("") === text),
    { seed: 1 },
  );
});
