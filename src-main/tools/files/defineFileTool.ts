import type { Plan, Tool } from "../../agent/tool.ts";
import type { Access } from "../grants/createAccess.ts";
import type { Journal } from "../undo/openJournal.ts";

export type FileContext = { access: Access; journal: Journal };

type Definition<Input> = {
  name: string;
  description: string;
  /** A bare description stands for a required string. */
  parameters: Record<keyof Input, string | { type: string; description: string; optional: true }>;
  quotes?: keyof Input & string;
  plan(input: Input, context: FileContext): Promise<Plan>;
};

const causes: Record<string, string> = {
  EACCES: "The system denies access to it. Tell the user.",
  EPERM: "The system does not permit that. Tell the user.",
  EROFS: "The disk is read-only. Tell the user.",
  ENOSPC: "The disk is full. Tell the user.",
  EEXIST: "That name has just been taken, and nothing was replaced. Use another name.",
  ENAMETOOLONG: "The name is too long. Use a shorter one.",
};

function explain(error: NodeJS.ErrnoException): never {
  const cause = causes[error.code ?? ""];
  throw cause ? new Error(cause, { cause: error }) : error;
}

export function defineFileTool<Input>(definition: Definition<Input>): (context: FileContext) => Tool {
  const properties: Record<string, unknown> = {};
  const required: string[] = [];
  for (const [key, value] of Object.entries<Definition<Input>["parameters"][keyof Input]>(definition.parameters)) {
    const { type, description } = typeof value === "string" ? { type: "string", description: value } : value;
    properties[key] = { type, description };
    if (typeof value === "string") required.push(key);
  }
  // One object for all turns, since a schema's validator is compiled once for each object.
  const parameters = { type: "object", properties, required };
  return (context) => ({
    name: definition.name,
    description: definition.description,
    parameters,
    server: null,
    fileTool: true,
    quotes: definition.quotes,
    async plan(input) {
      const plan = await definition.plan(input as Input, context).catch(explain);
      return { ...plan, run: (runContext) => plan.run(runContext).catch(explain) };
    },
  });
}
