import { execFileSync } from "node:child_process";
import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PromptTooLongError } from "../../src-main/agent/model.ts";
import { openLocalModel } from "../../src-main/models/local/openLocalModel.ts";
import { forgetConversation, listStates, pruneStates } from "../../src-main/models/local/stateFolder.ts";
import { scratchFolder } from "../support/scratchFolder.ts";

const path = process.env.DESKHAND_TEST_MODEL;
const story = `Remember that the keeper's cat is called Marzipan. ${"The tide came in and the tide went out. ".repeat(8)}What is the cat called?`;

function open(options = {}) {
  const stateFolder = join(scratchFolder(), "states");
  const model = openLocalModel({ path, stateFolder, ...options });
  onTestFinished(model.unload);
  const ask = (text, request = {}, onDelta = () => {}, signal = new AbortController().signal) =>
    model.generate(
      { messages: [{ role: "user", text }], tools: [], toolChoice: "auto", maxTokens: 16, ...request },
      onDelta,
      signal,
    );
  return { model, ask, stateFolder };
}

function modelStart(bytes) {
  const start = Buffer.alloc(bytes);
  const file = openSync(path);
  readSync(file, start);
  closeSync(file);
  return start;
}

test("evaluated tokens survive a restart; a damaged or another model's state is never loaded", async () => {
  const { model, ask, stateFolder } = open();
  const again = async (spoil = () => {}) => {
    await model.unload();
    for (const file of readdirSync(stateFolder)) spoil(join(stateFolder, file));
    const { text, usage } = await ask(story, { conversation: "c" });
    expect(text).toContain("Marzipan");
    return usage.evaluatedTokens === usage.promptTokens ? "evaluated" : usage.evaluatedTokens;
  };
  await ask(story, { conversation: "c" });
  expect(await again((file) => expect(statSync(file).mode & 0o077).toBe(0))).toBe(1);
  expect(await again((file) => file.endsWith(".state") && writeSync(openSync(file, "r+"), "damage", 100_000))).toBe(
    "evaluated",
  );
  const ofAnotherModel = (file) =>
    file.endsWith(".json") && writeFileSync(file, readFileSync(file, "utf8").replace('"model":"', '"model":"x'));
  expect(await again(ofAnotherModel)).toBe("evaluated");
});

test("states are dropped with their conversation, by age and by size", async () => {
  const { model, ask, stateFolder } = open();
  for (const conversation of ["kept", "deleted", undefined]) {
    await ask(`${conversation}: say hello.`, { conversation, maxTokens: 2 });
    await model.unload();
  }
  const owners = async () => (await listStates(stateFolder)).map(({ owner }) => owner).sort();
  expect(await owners()).toEqual(["deleted", "kept", null]);
  await forgetConversation(stateFolder, "deleted");
  for (const file of readdirSync(stateFolder)) utimesSync(join(stateFolder, file), 1, 1);
  await pruneStates(stateFolder, 1e12);
  expect(await owners()).toEqual(["kept"]);
  await pruneStates(stateFolder, 1000);
  expect(readdirSync(stateFolder)).toEqual([]);
});

test("what was prepared is not evaluated again; Stop, a schema and a prompt that is too long all leave the model usable", async () => {
  const { model, ask } = open({ contextSize: 1024 });
  await model.prepare({ messages: [{ role: "user", text: story.slice(0, -7) }], tools: [], toolChoice: "auto" });
  expect((await ask(story)).usage.evaluatedTokens).toBeLessThan(12);

  const stop = new AbortController();
  expect(await ask("Count to 500.", { maxTokens: 900 }, () => stop.abort(), stop.signal)).toMatchObject({
    finish: "aborted",
  });
  await expect(ask(story.repeat(20))).rejects.toThrow(PromptTooLongError);
  const responseSchema = { type: "object", properties: { capital: { type: "string" } }, required: ["capital"] };
  expect(JSON.parse((await ask("Name the capital of France.", { responseSchema })).text)).toEqual({ capital: "Paris" });
});

test("C7: when the inference process ends mid-reply, the cause is named and the next request works", async () => {
  const { ask } = open();
  const killWorker = () =>
    process.kill(Number(execFileSync("pgrep", ["-P", `${process.pid}`, "-f", "inference.worker"])), "SIGKILL");
  let killed = false;
  await expect(ask("Count to 500.", { maxTokens: 900 }, () => (killed ||= killWorker()))).rejects.toThrow(
    /inference process ended \(killed/,
  );
  expect((await ask("Name the capital of France.")).text).toContain("Paris");
});

test("C7: a cut-off, foreign or oversized file is refused with the cause", async () => {
  const start = modelStart(20_000_000);
  // The second dimension of the first tensor, made large enough for no machine to hold.
  const huge = Buffer.from(start);
  huge.writeBigUInt64LE(2n ** 36n, huge.indexOf("token_embd.weight") + "token_embd.weight".length + 12);
  const folder = scratchFolder({ "cut.gguf": start, "text.gguf": "Not a model.", "huge.gguf": huge });
  for (const [name, cause] of [
    ["cut", /is cut off/],
    ["text", /not a whole GGUF/],
    ["huge", /needs .* of memory/],
    ["absent", /no model file/],
  ]) {
    await expect(open({ path: join(folder, `${name}.gguf`) }).model.load()).rejects.toThrow(cause);
  }
});
