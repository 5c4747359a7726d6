import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import OpenAI from "openai";
import type { Message } from "../../src-main/agent/model.ts";
import { chatFormat } from "../../src-main/calling/dialects/chatFormat.ts";
import { chatTemplate, realTemplates } from "../../test/calling/chatTemplates.ts";
import { need, type Options } from "../options.ts";
import { printTable } from "../report/figures.ts";
import { startProcess } from "../sides/startProcess.ts";
import { type Conversation, conversations } from "./dialectConversations.ts";
import { deliberate, explainDifference, forPeer, peerTemplate } from "./dialectDifferences.ts";

/** Compares Deskhand's prompt with llama-server's, in each real chat template. No model runs. */
export async function checkDialects(options: Options, folder: string): Promise<void> {
  const rows: string[][] = [];
  for (const [template, dialect] of realTemplates) {
    await withServer(options, template, folder, async (client) => {
      const { bos_token, eos_token } = await client.get<{ bos_token: string; eos_token: string }>("/props");
      const format = chatFormat(chatTemplate(template), { bos_token, eos_token });
      const row = [template, dialect];
      for (const [name, conversation] of Object.entries(conversations)) {
        const given = forPeer(format.dialect, conversation);
        const [ours, theirs] = [format.render(conversation), await peerPrompt(client, given)];
        writeFileSync(join(folder, `${template}, ${name}, deskhand.txt`), ours);
        writeFileSync(join(folder, `${template}, ${name}, peer.txt`), theirs);
        const reasons = explainDifference(format.dialect, ours, theirs);
        if (!reasons) process.exitCode = 1;
        row.push(reasons ? [...given.reasons, ...reasons].join(", ") || "same" : "DIFFERENT");
      }
      rows.push(row);
    });
  }
  printTable(["Template", "Dialect", ...Object.keys(conversations)], rows);
  for (const [name, why] of Object.entries(deliberate)) console.log(`${name}: ${why}`);
}

async function peerPrompt(client: OpenAI, { messages, tools, thinking = false }: Conversation): Promise<string> {
  const body = {
    messages: messages.map(toOpenAi),
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
    chat_template_kwargs: { enable_thinking: thinking },
  };
  return (await client.post<{ prompt: string }>("/apply-template", { body })).prompt;
}

function toOpenAi(message: Message): Record<string, unknown> {
  const { role, text: content } = message;
  if (message.role === "tool") return { role, content, name: message.name, tool_call_id: message.callId };
  if (message.role !== "assistant") return { role, content };
  const calls = message.calls.map(({ id, name, arguments: input }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  return { role, content, reasoning_content: message.thinking, ...(calls.length > 0 && { tool_calls: calls }) };
}

/** The server needs a model to start, but rendering takes only its special tokens. */
async function withServer<Value>(
  options: Options,
  template: string,
  folder: string,
  use: (client: OpenAI) => Promise<Value>,
): Promise<Value> {
  const log = join(folder, `${template}.log`);
  const file = join(folder, `${template}.jinja`);
  writeFileSync(file, peerTemplate(chatTemplate(template)));
  const apiKey = randomUUID();
  const command = [
    ...[need(options, "llamaServer"), "--model", need(options, "model"), "--host", "127.0.0.1", "--port", "0"],
    ...["--jinja", "--chat-template-file", file],
    ...["--no-warmup", "--no-repack", "--threads", "1", "--ctx-size", "256", "--parallel", "1"],
  ];
  writeFileSync(log, "");
  const server = startProcess(command, log, { env: { LLAMA_API_KEY: apiKey }, stopBy: "SIGKILL" });
  server.output.resume();
  try {
    for (;;) {
      server.assertAlive();
      // The system chooses the port, and the server names it once it is ready.
      const baseURL = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(readFileSync(log, "utf8"))?.[1];
      if (baseURL)
        return await use(new OpenAI({ baseURL, apiKey, maxRetries: 0, defaultHeaders: { connection: "close" } }));
      await setTimeout(100);
    }
  } finally {
    await server.stop();
  }
}
