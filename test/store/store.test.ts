import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src-main/store/openStore.ts";
import { filesIn, scratchFolder } from "../support/scratchFolder.ts";

function open(folder = join(scratchFolder(), "data")) {
  const store = openStore(folder);
  onTestFinished(store.close);
  const say = (conversation, text, id = crypto.randomUUID()) =>
    store.items.save(conversation, { kind: "user", id, turn: "t", createdAt: 1, text, attachments: [] });
  return { store, folder, say, id: store.conversations.create({}).id };
}

test("the data folder and the database's files are private", () => {
  const { folder } = open();
  const modes = ["", "deskhand.db", "deskhand.db-wal", "deskhand.db-shm"].map(
    (name) => statSync(join(folder, name)).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
});

test("pages of a long conversation join up, and a changed item keeps its place", () => {
  const { store, say, id } = open();
  const ids = Array.from({ length: 5000 }, (_, index) => `item-${index}`);
  store.transaction(() => ids.map((item) => say(id, item, item)));
  say(id, "changed", "item-7");
  let page = store.items.page(id);
  expect(page.items).toHaveLength(200);
  const seen = [...page.items];
  while (page.hasEarlier) {
    page = store.items.page(id, seen[0].id);
    seen.unshift(...page.items);
  }
  expect(seen.map((item) => item.id)).toEqual(ids);
  expect(seen[7].text).toBe("changed");
});

test("conversations made in the same millisecond are all listed, newest first", () => {
  const { store, id } = open();
  const ids = [id, ...store.transaction(() => Array.from({ length: 250 }, () => store.conversations.create({}).id))];
  const seen = [];
  for (let page = store.conversations.list(); page.length > 0; page = store.conversations.list(page.at(-1).updatedAt)) {
    seen.push(...page.map((conversation) => conversation.id));
  }
  expect(seen).toEqual(ids.reverse());
});

test("search finds two-character Chinese words, word beginnings and unaccented spellings", () => {
  const { store, say, id } = open();
  const other = store.conversations.create({}).id;
  say(id, "请把明天的会议记录发给Zoë，谢谢");
  say(other, "议会 and the quarterly budget");
  const found = (query) => store.search(query).map((hit) => hit.conversation);
  expect(found("会议")).toEqual([id]);
  expect(found("议会")).toEqual([other]);
  expect(found("zoe 记录")).toEqual([id]);
  expect(found("BUDG quarter")).toEqual([other]);
  expect(found("budget 会议")).toEqual([]);
  expect(store.search("会议")[0].snippet).toContain("会议记录");
});

test("a query is text, never search syntax", () => {
  const { store, say, id } = open();
  say(id, 'cats AND "dogs" (not) near');
  expect(store.search('AND "dogs (NOT*')).toHaveLength(1);
  const unit = fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom(...'"*^:()-+ a天\0', "NEAR"));
  fc.assert(
    fc.property(fc.string({ unit }), (query) => Array.isArray(store.search(query))),
    { seed: 1 },
  );
});

test("every prompt comes back exactly, whatever it shares with the one before", () => {
  const { store } = open();
  const edit = fc.tuple(fc.nat(30), fc.string({ unit: fc.constantFrom(..."ab天氣𠮷🙂🙃") }));
  const property = fc.property(fc.array(edit, { maxLength: 20 }), (edits) => {
    const { id } = store.conversations.create({});
    let prompt = "";
    const prompts = edits.map(([kept, added], step) => {
      prompt = [...prompt].slice(0, kept).join("") + added;
      store.prompts.save(id, `${id}-${step}`, prompt);
      return prompt;
    });
    expect(edits.map((_, step) => store.prompts.get(`${id}-${step}`))).toEqual(prompts);
  });
  fc.assert(property, { seed: 1 });
});

test("a growing prompt takes the room of its last version, not of all of them", () => {
  const { store, folder, id } = open();
  let prompt = "";
  for (let step = 0; step < 200; step++) {
    prompt += randomBytes(750).toString("base64");
    store.prompts.save(id, `step-${step}`, prompt);
  }
  store.close();
  expect(statSync(join(folder, "deskhand.db")).size).toBeLessThan(3 * prompt.length);
});

test.each([1, 300])("a deleted conversation's words are in no file of the data folder: %i messages", (count) => {
  const { store, folder, say, id } = open();
  const kept = store.conversations.create({}).id;
  say(kept, "xylophone");
  for (let index = 0; index < count; index++) say(id, "zanzibarquokka ".repeat(3000 / count));
  store.conversations.update(id, { title: "zanzibarquokka" });
  const answered = { tool: "t", server: null, decision: "deny", answeredAt: 1 };
  store.permissions.recordAnswer({ ...answered, conversation: id, title: "zanzibarquokka" });
  store.conversations.delete(id);
  const everything = Object.values(filesIn(folder)).join();
  expect(everything).not.toContain("barquokka");
  expect(everything).toContain("xylophone");
  expect(store.search("xylo")).toHaveLength(1);
});

test("a running turn excludes another until its owner lets go, even if the owner's process id lives on", () => {
  const { store, folder, id } = open();
  const second = open(folder).store;
  const release = store.runningTurns.start(id, "first", () => {});
  expect(() => second.runningTurns.start(id, "second", () => {})).toThrow(/has a turn running/);
  expect(second.runningTurns.endAbandoned((_, turn) => turn)).toEqual([]);
  release();
  expect(second.runningTurns.endAbandoned((_, turn) => turn)).toEqual(["first"]);
  second.runningTurns.start(id, "second", () => {})();
});
