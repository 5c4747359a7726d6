import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { delta, fakeEndpoint, finished } from "../remote/fakeEndpoint.ts";
import { clientsOf, messages, tools } from "./serve.ts";

function startServe(args, key = "") {
  const folder = mkdtempSync(join(tmpdir(), "deskhand-serve-"));
  const env = {
    ...process.env,
    DESKHAND_DATA_DIR: folder,
    XDG_CACHE_HOME: folder,
    DESKHAND_API_KEY: key,
    OPENAI_API_KEY: "",
  };
  const child = spawn(process.execPath, ["src-main/cli/main.ts", "serve", "--port", "0", ...args], { env });
  const exited = once(child, "exit").then(([code]) => code);
  onTestFinished(async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true });
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { child, exited, lastWord: async () => (await lines.next()).value?.split(" ").at(-1) };
}

const calling = (input) => [
  delta({ tool_calls: [{ function: { name: "weather", arguments: input } }] }),
  ...finished("tool_calls"),
];

test("gives clients only valid calls, under a generated key, and exits cleanly on SIGINT", async () => {
  const endpoint = await fakeEndpoint([calling({}), calling({ city: "Oslo" })]);
  const { child, exited, lastWord } = startServe(["--endpoint", endpoint.url, "--model", "m"]);
  const [url, key] = [await lastWord(), await lastWord()];
  await expect(clientsOf(url, "wrong").openai.models.list()).rejects.toMatchObject({ status: 401 });
  const { choices } = await clientsOf(url, key).openai.chat.completions.create({ model: "any", messages, tools });
  expect(choices[0].message.tool_calls).toMatchObject([
    { function: { name: "weather", arguments: '{"city":"Oslo"}' } },
  ]);
  child.kill("SIGINT");
  expect(await exited).toBe(0);
});

test("takes its key from the environment without printing it, and exits cleanly on SIGTERM during a reply", async () => {
  const endpoint = await fakeEndpoint([[delta({ content: "Half" }), () => {}]]);
  const { child, exited, lastWord } = startServe(["--endpoint", endpoint.url, "--model", "m"], "mine");
  await clientsOf(await lastWord(), "mine").openai.chat.completions.create({ model: "any", messages, stream: true });
  child.kill("SIGTERM");
  expect(await exited).toBe(0);
  expect(await lastWord()).toBeUndefined();
});

test("D8: --no-key beyond loopback is bad usage", async () => {
  expect(await startServe(["--no-key", "--host", "0.0.0.0"]).exited).toBe(2);
});
