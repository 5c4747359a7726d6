import type { Delta, Model, ModelReply, ModelRequest } from "../agent/model.ts";

/** How one API writes the parts of a streamed reply. */
export type StreamFormat = {
  contentType: string;
  delta(delta: Delta): string;
  end(reply: ModelReply): string;
  failure(error: unknown): string;
};

/** The headers wait for the first output, so that a request that cannot be answered still gets its proper status. */
export function streamReply(
  model: Model,
  request: ModelRequest,
  signal: AbortSignal,
  format: StreamFormat,
): Promise<Response> {
  const { promise, resolve, reject } = Promise.withResolvers<Response>();
  const { readable, writable } = new TextEncoderStream();
  const response = new Response(readable, {
    headers: { "content-type": format.contentType, "cache-control": "no-cache" },
  });
  const writer = writable.getWriter();
  // Writing fails only when the client has left, which `signal` reports.
  const ignore = (): void => {};
  const write = (text: string): void => void writer.write(text).catch(ignore);
  const send = (text: string): void => {
    resolve(response);
    write(text);
  };
  model
    .generate(request, (delta) => send(format.delta(delta)), signal)
    .then((reply) => send(format.end(reply)))
    .catch((error: unknown) => {
      reject(error);
      write(format.failure(error));
    })
    .finally(() => writer.close().catch(ignore));
  return promise;
}
