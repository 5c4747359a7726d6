import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });
export const finished = (reason = "stop") => [delta({}, reason), "[DONE]"];

/**
 * An OpenAI-compatible server on loopback. Each reply is a function of the response, or a list of events; in a list, a
 * function takes over the response, to hang or reset. `pages` answers GET requests by path.
 */
export async function fakeEndpoint(replies, pages = {}) {
  const remaining = [...replies];
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      const page = pages[request.url];
      return response.writeHead(page ? 200 : 404).end(JSON.stringify(page));
    }
    requests.push({ headers: request.headers, body: await json(request), closed: once(response, "close") });
    const reply = remaining.shift();
    if (!reply) return response.writeHead(500).end("The script has run out.");
    if (typeof reply === "function") return reply(response);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of reply) {
      if (typeof event === "function") return event(response);
      const data = typeof event === "string" ? event : JSON.stringify(event);
      await new Promise((resolve) => response.write(`data: ${data}\n\n`, resolve));
    }
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}
