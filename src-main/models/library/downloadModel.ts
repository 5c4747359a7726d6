import { existsSync, globSync } from "node:fs";
import { basename, join } from "node:path";
import { embeddingModel, modelsFolder, pinnedPath, testModel } from "./catalogue.ts";
import { downloadFiles, type OnProgress } from "./downloadFiles.ts";
import { listHubFiles } from "./hub.ts";
import { isModelFile, parseHubName, partsOf, pickModelFile } from "./hubName.ts";

function placeOf(uri: string): string | undefined {
  const pinned = [testModel, embeddingModel].find((model) => model.uri === uri);
  return pinned && pinnedPath(pinned);
}

/** The path of an `hf:` model that is whole in the cache. It asks no server. */
export function findDownloaded(uri: string): string | undefined {
  const name = parseHubName(uri);
  const folder = join(modelsFolder(), name.repository);
  const files = globSync("**/*.gguf", { cwd: folder }).filter(isModelFile);
  const file = pickModelFile(name, files);
  const path = placeOf(uri) ?? (file && join(folder, file));
  return path && partsOf(path).every(existsSync) ? path : undefined;
}

/** Returns the path of an `hf:` model, which is downloaded unless it is in the cache. */
export async function downloadModel(uri: string, onProgress: OnProgress, signal?: AbortSignal): Promise<string> {
  const downloaded = findDownloaded(uri);
  if (downloaded) return downloaded;
  const name = parseHubName(uri);
  const files = await listHubFiles(name.repository, signal);
  const models = files.map((file) => file.path).filter(isModelFile);
  const isOnlyChoice = models.length === 1 && !name.file && !name.quantisation;
  const first = isOnlyChoice ? models[0] : pickModelFile(name, models);
  if (!first) {
    const offer =
      models.length > 0 ? `It has: ${models.map((path) => basename(path)).join(", ")}.` : "It has no GGUF files.";
    throw new Error(`${name.repository} has no ${name.file ?? `${name.quantisation ?? "Q4_K_M"} file`}. ${offer}`);
  }
  const destinationOf = (path: string): string => placeOf(uri) ?? join(modelsFolder(), name.repository, path);
  const parts = partsOf(first).map((path) => {
    const file = files.find((candidate) => candidate.path === path);
    if (!file) throw new Error(`${name.repository} lacks ${path}, a part of this model.`);
    return { ...file, destination: destinationOf(path) };
  });
  await downloadFiles(parts, onProgress, signal);
  return destinationOf(first);
}
