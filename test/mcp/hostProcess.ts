// An app in miniature for tests to kill. It starts the servers given as JSON, then prints their states.
import { openMcpHost } from "../../src-main/mcp/openMcpHost.ts";
import { parseServerConfigs } from "../../src-main/mcp/parseConfig.ts";

const only = parseServerConfigs(process.env.SERVERS, { trusted: true });
const host = openMcpHost({ dataFolder: process.argv[2], emit() {}, grants: () => [], only });
await host.settled();
console.log(
  host
    .statuses()
    .map(({ state }) => state)
    .join(),
);
process.stdin.resume();
