import { readFile } from "node:fs/promises";
import { parseServerConfigs } from "../mcp/parseConfig.ts";
import { printProgress } from "../models/library/printProgress.ts";
import { resolveModel } from "../models/library/resolveModel.ts";
import { dataFolder } from "../platform/folders.ts";
import { messageOf } from "../protocol/errors.ts";
import { type ModelChoice, modelChoiceSchema } from "../protocol/models.ts";
import type { ServerConfig } from "../protocol/servers.ts";
import { openStore } from "../store/openStore.ts";

type ModelOptions = { model?: string; endpoint?: string; contextSize?: number };

/** The model that a command line asks for. Nothing means the stored endpoint, which comes with its stored key. */
export async function chooseModelForRun({
  model,
  endpoint,
  contextSize,
}: ModelOptions): Promise<ModelChoice | undefined> {
  if (endpoint && model) return { type: "endpoint", url: endpoint, name: model };
  const stored = model ? undefined : storedChoice();
  if (stored?.type === "endpoint") return undefined;
  const path = await resolveModel(model ?? stored?.path, printProgress("Downloading the model"));
  return { type: "local", path, contextSize: contextSize ?? stored?.contextSize };
}

/** The user named this file on the command line, so it is trusted to say how its servers are confined. */
export async function readServersForRun(file: string): Promise<ServerConfig[]> {
  try {
    return parseServerConfigs(await readFile(file, "utf8"), { trusted: true });
  } catch (error) {
    throw new Error(`Cannot use ${file}: ${messageOf(error)}`);
  }
}

function storedChoice(): ModelChoice | undefined {
  const store = openStore(dataFolder());
  try {
    return modelChoiceSchema.safeParse(store.settings.get("models.choice")).data;
  } finally {
    store.close();
  }
}
