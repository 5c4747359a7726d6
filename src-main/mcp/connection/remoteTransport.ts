import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { FetchLike, Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { ServerConfig } from "../../protocol/servers.ts";
import { maxMessageBytes, tooLarge } from "./limits.ts";

export type Remote = Exclude<ServerConfig["transport"], { type: "stdio" }>;

export function remoteTransport({ type, url, headers }: Remote, fetchSignedIn: FetchLike): Transport {
  const options = { requestInit: { headers }, fetch: limited(fetchSignedIn) };
  return type === "sse"
    ? new SSEClientTransport(new URL(url), options)
    : new StreamableHTTPClientTransport(new URL(url), options);
}

function limited(inner: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await inner(url, init);
    if (response.status !== 200 || !response.body) return response;
    const isStream = response.headers.get("content-type")?.includes("event-stream");
    let bytes = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        // A stream of events has no end, so there the limit is on each line.
        bytes = isStream && chunk.includes(10) ? chunk.length - chunk.lastIndexOf(10) : bytes + chunk.length;
        if (bytes > maxMessageBytes) throw new Error(tooLarge);
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter), response);
  };
}
