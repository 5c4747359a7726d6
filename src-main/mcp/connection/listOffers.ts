import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { PaginatedResultSchema, PromptSchema, ResourceSchema, ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { JsonSchema } from "../../agent/model.ts";
import type { ServerPrompt, ServerResource, ServerTool } from "../../protocol/servers.ts";
import type { Redactor } from "../createRedactor.ts";
import { answerSeconds, maxListEntries, maxListPages } from "./limits.ts";
import { withoutNulls } from "./withoutNulls.ts";

export type ToolDefinition = Pick<ServerTool, "name" | "description" | "hint"> & {
  parameters: JsonSchema;
  /** All that the server says of the tool. */
  declared: unknown;
};

export type Offers = { tools: ToolDefinition[]; prompts: ServerPrompt[]; resources: ServerResource[] };
export type Listing<Kind extends keyof Offers> = { entries: Offers[Kind]; warnings: string[] };

/** A tool without parameters often has an empty schema. The output's schema is of no use here. */
const lenientToolSchema = ToolSchema.extend({
  inputSchema: z.looseObject({
    type: z.literal("object").default("object"),
    properties: z.looseObject({}).optional(),
    required: z.array(z.string()).optional(),
  }),
  outputSchema: z.unknown().optional(),
});

/** Each returns an entry, or the reason to leave it out. */
const readers: { [Kind in keyof Offers]: (raw: unknown) => Offers[Kind][number] | string } = {
  tools: reader(lenientToolSchema, (tool) => {
    if (tool.execution?.taskSupport === "required") return "it runs only as a task, which Deskhand does not support";
    const { readOnlyHint, destructiveHint } = tool.annotations ?? {};
    return {
      name: tool.name,
      description: tool.description ?? tool.title ?? "",
      parameters: tool.inputSchema,
      hint: readOnlyHint ? "reads" : readOnlyHint === false || destructiveHint ? "writes" : "none",
      declared: { ...tool, _meta: undefined, icons: undefined },
    };
  }),
  prompts: reader(PromptSchema, ({ name, description = "", arguments: parameters = [] }) => ({
    name,
    description,
    arguments: parameters.map(({ name, description = "", required = false }) => ({ name, description, required })),
  })),
  resources: reader(ResourceSchema, ({ uri, name, title, description = "" }) => ({
    uri,
    name: title ?? name,
    description,
  })),
};

function reader<Valid, const Entry>(
  schema: z.ZodType<Valid>,
  convert: (valid: Valid) => Entry | string,
): (raw: unknown) => Entry | string {
  return (raw) => {
    const { data, error } = schema.safeParse(withoutNulls(raw));
    return error ? `it is malformed (${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message})` : convert(data);
  };
}

/** Reads every page of a list. A faulty entry costs only itself. */
export async function listOffers<Kind extends keyof Offers>(
  client: Client,
  kind: Kind,
  redactor: Redactor,
): Promise<Listing<Kind>> {
  const entries = new Map<string, Offers[Kind][number]>();
  const warnings = new Set<string>();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (client.getServerCapabilities()?.[kind]) {
    const request = { method: `${kind}/list`, params: cursor ? { cursor } : {} };
    const page = await client.request(request, PaginatedResultSchema.omit({ nextCursor: true }), {
      timeout: answerSeconds * 1000,
    });
    const listed: unknown = redactor.json(page[kind] ?? []);
    for (const raw of Array.isArray(listed) ? listed.slice(0, maxListEntries + 1) : []) {
      const entry = readers[kind](raw);
      if (typeof entry === "string") warnings.add(`"${raw?.name}" is left out of the ${kind}: ${entry}.`);
      else entries.set("uri" in entry ? entry.uri : entry.name, entry);
    }
    cursor = typeof page.nextCursor === "string" ? page.nextCursor : undefined;
    if (
      entries.size > maxListEntries ||
      (cursor && (cursors.has(cursor) || cursors.add(cursor).size >= maxListPages))
    ) {
      warnings.add(
        `The list of ${kind} is cut: it repeats, or passes the limit of ${maxListEntries} entries or ${maxListPages} pages.`,
      );
      break;
    }
    if (!cursor) break;
  }
  return {
    entries: [...entries.values()].slice(0, maxListEntries) as Offers[Kind],
    warnings: [...warnings].slice(-20),
  };
}
