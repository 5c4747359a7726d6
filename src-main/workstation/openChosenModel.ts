import { statSync } from "node:fs";
import { z } from "zod";
import type { Model } from "../agent/model.ts";
import { checkModel } from "../models/library/checkModel.ts";
import { modelNameOf } from "../models/library/findModelsOnDisk.ts";
import { type WatchedModel, watchUse } from "../models/library/watchUse.ts";
import { type LocalModel, openLocalModel } from "../models/local/openLocalModel.ts";
import { openRemoteModel } from "../models/remote/openRemoteModel.ts";
import type { Settings } from "../platform/settings.ts";
import type { LoadState, ModelCheck, ModelChoice, ModelStatus } from "../protocol/models.ts";

export type ChosenModel = {
  model: WatchedModel;
  status(): ModelStatus;
  check(): Promise<ModelCheck>;
  /** Drops a conversation's state from memory, so that unloading cannot save it. */
  forget(conversation: string): Promise<void>;
};

type Options = {
  choice: ModelChoice;
  settings: Settings;
  stateFolder: string;
  apiKey(url: string): Promise<string | undefined>;
  /** Whether a local model that has never been checked is checked in the first pause. */
  checksItself: boolean;
  onChange(): void;
};

const checkSchema = z.object({
  passed: z.number(),
  total: z.number(),
  tokensPerSecond: z.number(),
  advice: z.string().optional(),
});

/** One choice as a model, with its load state and the result of its check. Nothing is loaded until it is used. */
export function openChosenModel({
  choice,
  settings,
  stateFolder,
  apiKey,
  checksItself,
  onChange,
}: Options): ChosenModel {
  const checkKey = `models.check:${identityOf(choice)}`;
  let check: ModelCheck | undefined = checkSchema.safeParse(settings.get(checkKey)).data;
  let load: LoadState = { state: "idle" };

  function onState(state: LoadState): void {
    load = state;
    onChange();
  }

  async function runCheck(signal: AbortSignal): Promise<ModelCheck> {
    check = await checkModel(opened, signal);
    settings.set(checkKey, check);
    onChange();
    return check;
  }

  const opened =
    choice.type === "local"
      ? {
          ...openLocalModel({ path: choice.path, contextSize: choice.contextSize, stateFolder, onState }),
          name: modelNameOf(choice.path),
        }
      : openEndpoint(choice, apiKey);
  // An endpoint never reports "ready", so nothing is sent to one unasked.
  const model = watchUse(opened, async (signal) => {
    if (checksItself && !check && load.state === "ready") await runCheck(signal);
  });

  return {
    model,
    status: () => ({ choice, name: model.name, onThisMachine: model.onThisMachine, load, check }),
    check: () => model.borrow(runCheck),
    forget: opened.forget,
  };
}

function identityOf(choice: ModelChoice): string {
  if (choice.type === "endpoint") return `${choice.url} ${choice.name}`;
  return `${choice.path} ${statSync(choice.path, { throwIfNoEntry: false })?.size}`;
}

/** The key is fetched on first use, since a keyring may ask the user before it answers. */
function openEndpoint(
  { url, name }: { url: string; name: string },
  apiKey: Options["apiKey"],
): Omit<LocalModel, "load"> {
  if (!name.trim()) throw new Error("Give the name that the model has on that server.");
  let withKey: Model | undefined;
  const remote = async (): Promise<Model> => (withKey ??= openRemoteModel({ url, name, apiKey: await apiKey(url) }));
  return {
    name,
    onThisMachine: openRemoteModel({ url, name }).onThisMachine,
    contextSize: async () => (await remote()).contextSize(),
    generate: async (request, onDelta, signal) => (await remote()).generate(request, onDelta, signal),
    unload: async () => {},
    forget: async () => {},
  };
}
