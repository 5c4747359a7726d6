import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** Waits on loopback, for ten minutes at most, for the browser to come back with this very `state`. */
export async function listenForRedirect(
  state: string,
  port: number,
  signal: AbortSignal,
): Promise<{ url: string; code: Promise<string>; close(): void }> {
  signal.throwIfAborted();
  const { promise: code, resolve, reject } = Promise.withResolvers<string>();
  // The caller may fail before it gets to wait for the code.
  code.catch(() => {});
  const server = createServer((request, response) => {
    const query = URL.parse(request.url ?? "", "http://127.0.0.1")?.searchParams;
    const reply = (status: number, text: string): void =>
      void response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(text);
    if (query?.get("state") !== state) return reply(400, "This is not the sign-in that Deskhand is waiting for.");
    const granted = query.get("code");
    reply(200, granted ? "You can close this page and return to Deskhand." : "The sign-in was refused.");
    if (granted) resolve(granted);
    else reject(new Error(`It was refused (${query.get("error_description") ?? query.get("error")}).`));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const timer = setTimeout(() => reject(new Error("It was not finished within 10 minutes.")), 600_000);
  signal.addEventListener("abort", () => reject(signal.reason));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    code,
    close() {
      clearTimeout(timer);
      server.close();
    },
  };
}
