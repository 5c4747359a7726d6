import { resolve } from "node:path";
import { recommendedModels } from "./catalogue.ts";
import { checkModelFile } from "./checkModelFile.ts";
import type { OnProgress } from "./downloadFiles.ts";
import { findDownloaded } from "./downloadModel.ts";
import { downloadWithEmbedder } from "./downloadWithEmbedder.ts";
import { findCachedModels } from "./findModelsOnDisk.ts";

/** The model in Deskhand's cache to use when none is named: a recommended one before any other. */
export function findDefaultModel(): string | undefined {
  return recommendedModels.map(({ uri }) => findDownloaded(uri)).find(Boolean) ?? findCachedModels()[0]?.path;
}

/** Turns a path, an `hf:` name or nothing into the absolute path of a GGUF file. Only an `hf:` name can start a download. */
export async function resolveModel(
  pathOrHfName: string | undefined,
  onProgress: OnProgress = () => {},
): Promise<string> {
  if (pathOrHfName?.startsWith("hf:")) return downloadWithEmbedder(pathOrHfName, onProgress);
  const path = pathOrHfName ?? findDefaultModel();
  if (path === undefined) {
    const download = `--model ${recommendedModels[0].uri}`;
    throw new Error(`There is no model yet. Download one with ${download}, or name a GGUF file with --model.`);
  }
  await checkModelFile(resolve(path));
  return resolve(path);
}
