import { existsSync, rmSync } from "node:fs";
import {
  embeddingModel,
  type PinnedModel,
  pinnedPath,
  recommendedModels,
  testModel,
} from "../../src-main/models/library/catalogue.ts";
import { downloadModel } from "../../src-main/models/library/downloadModel.ts";
import { fitsInMemory } from "../../src-main/models/library/fitsInMemory.ts";
import { printProgress } from "../../src-main/models/library/printProgress.ts";
import { findDefaultModel } from "../../src-main/models/library/resolveModel.ts";
import { messageOf } from "../../src-main/protocol/errors.ts";
import { ensure, say } from "../runtime/steps.js";
import { conversionFolder, convertModel } from "./convertModel.ts";

const isThere = (model: PinnedModel): boolean => existsSync(pinnedPath(model));

/** Puts the test model and the embedding model into the cache, and returns the variables that name them. */
export async function ensureTestModels(): Promise<Record<string, string>> {
  const models = [testModel, embeddingModel];
  await ensure(
    "models",
    () => models.every(isThere),
    () => obtain(models),
  );
  return { DESKHAND_TEST_MODEL: pinnedPath(testModel), DESKHAND_TEST_EMBEDDER: pinnedPath(embeddingModel) };
}

/** Any model in the cache will do. Otherwise it is the first recommended one that fits, or failing that the test model. */
export function ensureModelsForUse(): Promise<void> {
  return ensure(
    "models",
    () => findDefaultModel() !== undefined && isThere(embeddingModel),
    async () => {
      const { uri } = recommendedModels.find(({ bytes }) => fitsInMemory(bytes)) ?? testModel;
      const hasModel = findDefaultModel() !== undefined || (await download(uri));
      if (!hasModel) say("using the test model instead, which is English only and much weaker");
      await obtain(hasModel ? [embeddingModel] : [testModel, embeddingModel]);
    },
  );
}

async function obtain(models: PinnedModel[]): Promise<void> {
  for (const model of models) {
    if (isThere(model) || (await download(model.uri))) continue;
    say(`making it from the weights in ${model.conversion.repository} instead`);
    await convertModel(model);
  }
  rmSync(conversionFolder, { recursive: true, force: true });
}

async function download(uri: string): Promise<boolean> {
  say(`downloading ${uri}`);
  try {
    await downloadModel(uri, printProgress(uri));
    return true;
  } catch (error) {
    say(`that failed: ${messageOf(error)}`);
    return false;
  }
}
