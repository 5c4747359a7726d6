import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { ToolSpec } from "../../src-main/agent/model.ts";
import { messageOf } from "../../src-main/protocol/errors.ts";
import type { Arguments } from "../../src-main/protocol/items.ts";
import { fileTools } from "../../src-main/tools/files/fileTools.ts";
import { createAccess } from "../../src-main/tools/grants/createAccess.ts";
import { openJournal } from "../../src-main/tools/undo/openJournal.ts";
import { callProblem } from "../callProblem.ts";
import type { Call, Reply } from "../cases.ts";
import { type ChatRequest, chat } from "./chat.ts";
import type { TaskAgent } from "./startDeskhandAgent.ts";
import type { ModelServer } from "./startModelServer.ts";
import { isDenied, serverCommand, type Workspace } from "./workspace.ts";

type PeerTool = ToolSpec & { run(input: Arguments): Promise<{ text: string; failed?: boolean }> };

export const peerLoop = {
  steps: 6,
  resultCharacters: 4000,
  instructions:
    "You help the user with their files, using the tools when needed. Paths are relative to the user's folder. " +
    "When the work is done, or no tool is needed, answer in plain words.",
};

/** The plain loop that most agent programs are: every tool in view, every call run, every result handed back. */
export async function startPeerAgent(server: ModelServer, workspace: Workspace, servers: string[]): Promise<TaskAgent> {
  const clients = await Promise.all(servers.map((name) => connect(name, workspace)));
  const serverTools = (await Promise.all(clients.map(listTools))).flat();

  let messages: ChatRequest["messages"] = [];

  async function ask(prompt: string, continues?: boolean): Promise<Reply> {
    const tools = [...peerFileTools(workspace), ...serverTools];
    if (!continues) messages = [{ role: "system", content: peerLoop.instructions }];
    messages.push({ role: "user", content: prompt });
    const calls: Call[] = [];
    const usage = { promptTokens: 0, evaluatedTokens: 0, generatedTokens: 0 };
    for (let step = 0; step < peerLoop.steps; step++) {
      const reply = await chat(server.client, { messages, tools });
      for (const key of Object.keys(usage) as (keyof typeof usage)[]) usage[key] += reply.usage[key];
      if (reply.error || reply.calls.length === 0) {
        messages.push({ role: "assistant", content: reply.text });
        return { text: reply.text, calls, usage, error: reply.error };
      }
      const made = reply.calls.map((call, index) => ({ call, id: `call_${step}_${index}` }));
      const tool_calls = made.map(({ call, id }) => ({
        id,
        type: "function" as const,
        function: { name: call.tool, arguments: JSON.stringify(call.arguments ?? {}) },
      }));
      messages.push({ role: "assistant", content: reply.text, tool_calls });
      for (const { call, id } of made) {
        const { text, failed } = await runCall(call, tools, prompt).catch((error) => ({
          text: messageOf(error),
          failed: true,
        }));
        calls.push({ ...call, status: failed ? "error" : "ok" });
        messages.push({ role: "tool", tool_call_id: id, content: text.slice(0, peerLoop.resultCharacters) });
      }
    }
    return { text: "", calls, usage, error: "It reached the step limit." };
  }

  return {
    ask,
    peakBytes: server.peakBytes,
    stop: async () => void (await Promise.all(clients.map((c) => c.close()))),
  };
}

/** Deskhand's own file tools, with their correction of misspelled paths. */
export function peerFileTools({ files, scratch: dataFolder }: Workspace): PeerTool[] {
  const access = createAccess({ grants: [{ path: files, writable: true }], dataFolder });
  const context = { signal: new AbortController().signal, onProgress: (): void => {} };
  return fileTools({ access, journal: openJournal(dataFolder) }).map(({ name, description, parameters, plan }) => ({
    name,
    description,
    parameters,
    run: async (input) => (await plan(input)).run(context),
  }));
}

async function runCall(call: Call, tools: PeerTool[], prompt: string): ReturnType<PeerTool["run"]> {
  const problem = isDenied(call, prompt) ? "The user denied this call." : callProblem(call, tools);
  const tool = tools.find(({ name }) => name === call.tool);
  if (problem || !tool) throw new Error(problem);
  return tool.run(call.arguments as Arguments);
}

async function connect(name: string, workspace: Workspace): Promise<Client> {
  const client = new Client({ name: "peer", version: "1" });
  await client.connect(new StdioClientTransport({ ...serverCommand(name, workspace), stderr: "ignore" }));
  return client;
}

async function listTools(client: Client): Promise<PeerTool[]> {
  return (await client.listTools()).tools.map(({ name, description = "", inputSchema }) => ({
    name,
    description,
    parameters: inputSchema,
    async run(input) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return { text: (content as { text?: string }[]).map(({ text }) => text).join("\n"), failed: isError === true };
    },
  }));
}
