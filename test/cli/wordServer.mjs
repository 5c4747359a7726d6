import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "words", version: "1" });
const reply = (text) => ({ content: [{ type: "text", text }] });
let lookUps = 0;

server.registerTool("define", { description: "Define a word.", inputSchema: { word: z.string() } }, ({ word }) =>
  reply(`Look-up ${++lookUps}: ${word}`),
);
server.registerTool("sign_up", { description: "Ask for the user's age." }, async () => {
  const requestedSchema = { type: "object", properties: { age: { type: "number" } } };
  return reply(JSON.stringify(await server.server.elicitInput({ message: "How old?", requestedSchema })));
});
await server.connect(new StdioServerTransport());
