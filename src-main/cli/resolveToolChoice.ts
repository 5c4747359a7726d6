import type { Invoke } from "../protocol/commands.ts";
import type { ToolChoice } from "../protocol/conversations.ts";
import { UsageError } from "./usageError.ts";

/** Takes the name that the model sees, or a tool's own name where only one tool has it. */
export async function resolveToolChoice(invoke: Invoke, choice = "auto", conversation?: string): Promise<ToolChoice> {
  if (choice === "auto" || choice === "required" || choice === "none") return choice;
  const tools = await invoke("tools.list", { conversation });
  const namesakes = tools.filter(({ tool }) => tool === choice);
  const found = tools.find(({ name }) => name === choice) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (found) return { name: found.name };
  const names = (namesakes.length > 0 ? namesakes : tools).map(({ name }) => name).join(", ");
  throw new UsageError(`--tool-choice "${choice}" does not name one tool. Choose from: ${names}.`);
}
