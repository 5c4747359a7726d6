import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { maxLogLineBytes, readLines } from "../launch/readLines.ts";
import { type Launch, spawnTethered, type Tethered } from "../launch/spawnTethered.ts";
import { maxMessageBytes, tooLarge } from "./limits.ts";

/** Unlike the SDK's, it survives stray output and huge replies, and leaves no process behind. */
export function stdioTransport(
  launch: Launch,
  log: (line: string) => void,
  onExit: (ending: string) => void,
): Transport {
  let running: Tethered | undefined;
  const transport: Transport = {
    async start() {
      running = spawnTethered(launch);
      readLines(running.child.stderr, maxLogLineBytes, log);
      readLines(running.child.stdout, maxMessageBytes, (line, tail) => {
        const message = tail === undefined ? readMessage(line) : refusal(line, tail);
        if (message) transport.onmessage?.(message);
        else log(line);
      });
      void running.ended.then((ending) => {
        onExit(ending);
        transport.onclose?.();
      });
    },
    async send(message) {
      running?.child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    close: async () => running?.stop(),
  };
  return transport;
}

function readMessage(line: string): JSONRPCMessage | undefined {
  try {
    // A log line that lacked its newline may come first.
    return JSONRPCMessageSchema.parse(JSON.parse(line.slice(Math.max(0, line.search(/\{\s*"/)))));
  } catch {
    return undefined;
  }
}

/** Fails the one request that an oversized reply belongs to. Its id comes before or after the result. */
function refusal(head: string, tail: string): JSONRPCMessage | undefined {
  const id = /^\{[^{]*?"id":\s*(\d+)/.exec(head)?.[1] ?? /"id":\s*(\d+)[^{}]*\}\s*$/.exec(tail)?.[1];
  return id === undefined ? undefined : { jsonrpc: "2.0", id: Number(id), error: { code: -32603, message: tooLarge } };
}
