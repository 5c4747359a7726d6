// The client that the conformance suite runs. It does what a user of the window does, with the same commands.
import { openMcpHost } from "../../src-main/mcp/openMcpHost.ts";
import { parseServerConfigs } from "../../src-main/mcp/parseConfig.ts";

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const oauth = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
};
const [config] = parseServerConfigs(JSON.stringify({ test: { url: process.argv.at(-1), oauth } }), { trusted: false });

const host = openMcpHost({
  settings: new Map(),
  secrets: new Map(),
  dataFolder: process.cwd(),
  grants: () => [],
  // The suite's sign-in page agrees at once, and redirects to Deskhand's listener.
  openUrl: (url) => fetch(url),
  emit({ type, question }) {
    if (type === "question.asked")
      void host.handlers["questions.reply"]({ id: question.id, reply: { action: "accept" } });
  },
});
await host.handlers["servers.save"]({ config });
await host.settled();

for (let signIns = 0; ; signIns++) {
  for (const tool of host.tools()) {
    const numbers = Object.entries(tool.parameters.properties ?? {}).filter(([, { type }]) => type === "number");
    const plan = await tool.plan(Object.fromEntries(numbers.map(([name]) => [name, 2])));
    await plan.run({ signal: new AbortController().signal, onProgress() {} });
  }
  if (host.statuses()[0].state !== "needs-sign-in" || signIns === 2) break;
  await host.handlers["servers.signIn"]({ server: "test" }).catch(console.error);
}
await host.close();
