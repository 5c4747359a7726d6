import { once } from "node:events";
import { createServer } from "node:http";

export type Reply = {
  text?: string;
  thinking?: string;
  calls?: [name: string, input: object][];
  /** Leaves the reply unfinished, as a slow model would. */
  hangs?: boolean;
  /** Streams the text in pieces this far apart. */
  millisecondsPerWord?: number;
};

/** An OpenAI-compatible endpoint on loopback that plays scripted replies, and fails once they run out. */
export async function fakeModel() {
  const replies: Reply[] = [];
  const requests: Record<string, unknown>[] = [];
  const server = createServer(async (request, response) => {
    if (!request.url?.endsWith("/chat/completions")) return void response.writeHead(404).end();
    requests.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    const reply = replies.shift();
    if (!reply) return void response.writeHead(400).end('{"error":{"message":"The script has run out."}}');
    const { text = "", thinking, calls = [], hangs, millisecondsPerWord } = reply;
    const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    const sendDelta = (delta: object) => send({ choices: [{ index: 0, delta }] });
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (thinking) sendDelta({ reasoning_content: thinking });
    for (const content of text.split(/(?<= )/)) {
      sendDelta({ content });
      if (millisecondsPerWord) await new Promise((resolve) => setTimeout(resolve, millisecondsPerWord));
    }
    for (const [index, [name, input]] of calls.entries()) {
      const call = { index, id: crypto.randomUUID(), function: { name, arguments: JSON.stringify(input) } };
      sendDelta({ tool_calls: [call] });
    }
    if (hangs) return;
    send({
      choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: 1200, completion_tokens: 40 },
    });
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/v1`,
    requests,
    says: (...next: Reply[]) => void replies.push(...next),
    close: () => server.close().closeAllConnections(),
  };
}
