import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { listen } from "../support/listen.ts";
import { scratchFolder } from "../support/scratchFolder.ts";

const main = join(import.meta.dirname, "../../src-main/cli/main.ts");

/**
 * The real command with a data folder of its own, and an OpenAI server that plays `script`: a string is an answer, an
 * array of `[name, arguments]` a set of calls, a number an HTTP error, and null a reply that never ends.
 */
export async function driveCli(script = []) {
  const requests = [];
  const origin = await listen(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const entry = script[requests.length];
    requests.push({ ...(await json(request)), authorization: request.headers.authorization });
    if (entry === undefined || typeof entry === "number") return response.writeHead(entry ?? 400).end("No such luck");
    const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (entry === null)
      return send({ choices: [{ index: 0, delta: { content: "Thinking it over for a long, long while. " } }] });
    const toolCall = ([name, input], index) => ({
      index,
      id: crypto.randomUUID(),
      function: { name, arguments: JSON.stringify(input) },
    });
    const delta = typeof entry === "string" ? { content: entry } : { tool_calls: entry.map(toolCall) };
    send({ choices: [{ index: 0, delta, finish_reason: delta.content ? "stop" : "tool_calls" }] });
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 7 } });
    response.end("data: [DONE]\n\n");
  });
  const { DISPLAY, WAYLAND_DISPLAY, FORCE_COLOR, ...inherited } = process.env;
  const dataFolder = scratchFolder();
  const env = {
    ...inherited,
    DESKHAND_DATA_DIR: dataFolder,
    XDG_CACHE_HOME: scratchFolder(),
    OPENAI_API_KEY: "test-key",
  };

  /** Standard input is `input`, or stays open for `onLine(parsedLine, {send, child})`. */
  async function deskhand(words, { input = "", onLine } = {}) {
    const child = spawn(process.execPath, [main, ...words], { env });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    const send = (line) => child.stdin.write(`${JSON.stringify(line)}\n`);
    child.stdin.on("error", () => {}).write(input);
    if (onLine) createInterface(child.stdout).on("line", (line) => onLine(JSON.parse(line), { send, child }));
    else child.stdin.end();
    const [code] = await once(child, "close");
    const lines = words.includes("--json")
      ? output.stdout
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];
    return { code, ...output, lines, done: lines.findLast(({ type }) => type === "done") };
  }

  const run = (words, options) => deskhand(["run", "--endpoint", `${origin}/v1`, "--model", "fake", ...words], options);
  return { deskhand, run, requests, dataFolder };
}
