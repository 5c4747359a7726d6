import { join } from "node:path";
import type { JsonSchema, ToolSpec } from "../../src-main/agent/model.ts";
import { need, type Options } from "../options.ts";
import { readJson } from "../readJson.ts";

/** `ownName` is the name on its server; `name` is distinct. */
export type NamedTool = ToolSpec & { ownName: string };

/** Any tool whose own name is in `right` answers the request. */
export type ToolRequest = { id: string; category: string; prompt: string; right: string[]; tools: NamedTool[] };

type Catalogue = { server: string; tools: { name: string; description?: string; inputSchema: JsonSchema }[] }[];
type RequestFile = { servers: string[]; requests: { prompt: string; language: string; tools: string[] }[] };

/** The real MCP tools of the named servers, or of all. */
export function loadCatalogue(data: string, servers?: string[]): NamedTool[] {
  const chosen = readJson<Catalogue>(join(data, "mcp-catalogue", "servers.json")).filter(
    ({ server }) => servers?.includes(server) ?? true,
  );
  const names = chosen.flatMap(({ tools }) => tools.map(({ name }) => name));
  return chosen.flatMap(({ server, tools }) =>
    tools.map(({ name, description, inputSchema }) => ({
      name: names.indexOf(name) === names.lastIndexOf(name) ? name : `${server}_${name}`,
      ownName: name,
      description: description ?? "",
      parameters: inputSchema,
    })),
  );
}

/** Everyday requests for real MCP tools; the category is the language. */
export function loadToolRequests(options: Options): ToolRequest[] {
  const { servers, requests } = readJson<RequestFile>(options.requests);
  const tools = loadCatalogue(need(options, "data"), servers);
  return requests.map(({ prompt, language, tools: right }, index) => {
    const unknown = right.find((name) => !tools.some(({ ownName }) => ownName === name));
    if (unknown) throw new Error(`${options.requests} names ${unknown}, which none of its servers has.`);
    return { id: `request-${index + 1}`, category: language, prompt, right, tools };
  });
}
