import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import OpenAI from "openai";
import type { Side } from "../cases.ts";
import { need, type Options, peerThreads } from "../options.ts";
import { deskhandCommand, type Running, startProcess } from "./startProcess.ts";

export type Folders = { logs: string; deskhandData: string };
export type ModelServer = Running & { client: OpenAI };

/** `deskhand serve` or `llama-server`, on loopback. Resolves once the model is in memory. */
export async function startModelServer(side: Side, options: Options, folders: Folders): Promise<ModelServer> {
  const port = await freePort();
  const apiKey = randomUUID();
  const command = side === "peer" ? await peerCommand(options) : [...deskhandCommand, "serve"];
  const running = startProcess(
    [...command, "--model", need(options, "model"), "--host", "127.0.0.1", "--port", `${port}`],
    join(folders.logs, `${side}-server.log`),
    {
      env: { DESKHAND_DATA_DIR: folders.deskhandData, DESKHAND_API_KEY: apiKey, LLAMA_API_KEY: apiKey },
      // The peer has nothing to save, and after SIGTERM it would first finish its prompt.
      stopBy: side === "peer" ? "SIGKILL" : undefined,
    },
  );
  running.output.resume();
  // llama-server can drop a kept connection just as it is used again.
  const defaultHeaders = { connection: "close" };
  const client = new OpenAI({ baseURL: `http://127.0.0.1:${port}/v1`, apiKey, maxRetries: 0, defaultHeaders });
  const readiness = side === "peer" ? "/../health" : "/models";
  while (!(await client.get(readiness).catch(() => false))) {
    running.assertAlive();
    await setTimeout(50);
  }
  return { ...running, client };
}

async function peerCommand(options: Options): Promise<string[]> {
  const template = options.peerTemplate ? ["--chat-template-file", options.peerTemplate] : [];
  const settings = ["--jinja", "--ctx-size", "8192", "--parallel", "1", "--threads", `${await peerThreads(options)}`];
  return [need(options, "llamaServer"), ...settings, ...template];
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
