import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Outcome, Side } from "../cases.ts";
import type { Options } from "../options.ts";
import { type ChatRequest, chat } from "./chat.ts";
import { startDeskhandAgent, type TaskAgent } from "./startDeskhandAgent.ts";
import { type ModelServer, startModelServer } from "./startModelServer.ts";
import { startPeerAgent } from "./startPeerAgent.ts";
import { type Files, readChanges, resetWorkspace } from "./workspace.ts";

/** The `earlier` prompts open the conversation, and are not timed. */
export type TaskInput = { earlier?: string[]; prompt: string; files: Files; servers: string[] };

/** Both sides' processes, each started on first use. Starting is never part of an outcome's time. */
export type Rig = {
  chat(side: Side, request: ChatRequest): Promise<Outcome>;
  task(side: Side, input: TaskInput): Promise<Outcome>;
  /** Ends the processes cleanly; the next use starts new ones on the same data. */
  restart(): Promise<void>;
  peakBytes: Record<Side, number>;
};

type Setup = {
  logs: string;
  /** Deskhand's data folder; a new one when absent. */
  deskhandData?: string;
  /** Whether an agent answers one untimed request before its first task. */
  warm?: boolean;
};

export async function withRig<Value>(
  options: Options,
  setup: Setup,
  use: (rig: Rig) => Promise<Value>,
): Promise<Value> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "deskhand-bench-")));
  const remove = (): void => rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  process.once("exit", remove);
  const workspace = { files: join(root, "files"), scratch: join(root, "scratch") };
  const folders = { logs: setup.logs, deskhandData: setup.deskhandData ?? join(root, "data") };
  const servers = new Map<Side, ModelServer>();
  const agents = new Map<Side, TaskAgent & { servers: string }>();
  const peakBytes = { deskhand: 0, peer: 0 };

  async function serverOf(side: Side): Promise<ModelServer> {
    const server = servers.get(side) ?? (await startModelServer(side, options, folders));
    servers.set(side, server);
    return server;
  }

  /** The MCP servers of `deskhand run` are fixed, so another set of them needs another process. */
  async function agentOf(side: Side, names: string[]): Promise<TaskAgent> {
    const last = agents.get(side);
    if (last?.servers === names.join()) return last;
    await last?.stop();
    resetWorkspace(workspace, {});
    const agent =
      side === "peer"
        ? await startPeerAgent(await serverOf(side), workspace, names)
        : startDeskhandAgent(options, folders, { workspace, servers: names });
    agents.set(side, { ...agent, servers: names.join() });
    if (setup.warm) await agent.ask("Are you ready?");
    return agent;
  }

  const rig: Rig = {
    peakBytes,
    async chat(side, request) {
      const server = await serverOf(side);
      const outcome = await chat(server.client, request);
      peakBytes[side] = Math.max(peakBytes[side], server.peakBytes());
      return outcome;
    },
    async task(side, { earlier = [], prompt, files, servers: names }) {
      const agent = await agentOf(side, names);
      resetWorkspace(workspace, files);
      for (const [index, text] of earlier.entries()) await agent.ask(text, index > 0);
      const started = performance.now();
      const reply = await agent.ask(prompt, earlier.length > 0);
      const milliseconds = performance.now() - started;
      peakBytes[side] = Math.max(peakBytes[side], agent.peakBytes());
      return { ...reply, milliseconds, changes: readChanges(workspace, files) };
    },
    async restart() {
      await Promise.all([...agents.values(), ...servers.values()].map((running) => running.stop()));
      agents.clear();
      servers.clear();
    },
  };
  try {
    return await use(rig);
  } finally {
    await rig.restart();
    process.off("exit", remove);
    remove();
  }
}
