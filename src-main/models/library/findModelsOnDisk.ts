import { existsSync, globSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { z } from "zod";
import { modelsFolder } from "./catalogue.ts";
import { isModelFile, partsOf } from "./hubName.ts";

export type ModelOnDisk = { path: string; name: string; bytes: number; source: string };

const manifestSchema = z.object({
  layers: z.array(z.object({ mediaType: z.string(), digest: z.string().regex(/^sha256:[0-9a-f]+$/) })),
});

/** Deskhand's own downloads first, then those of other programs, which are used in place. */
export function findModelsOnDisk(): ModelOnDisk[] {
  const { OLLAMA_MODELS, HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME, XDG_DATA_HOME } = process.env;
  const home = homedir();
  const cache = XDG_CACHE_HOME || join(home, ".cache");
  const data =
    process.platform === "darwin"
      ? join(home, "Library/Application Support")
      : XDG_DATA_HOME || join(home, ".local/share");
  const found = [
    ...findCachedModels(),
    ...[OLLAMA_MODELS || join(home, ".ollama/models"), "/usr/share/ollama/.ollama/models"].flatMap(ollamaModels),
    ...filesIn("LM Studio", join(home, ".lmstudio/models")),
    ...filesIn("LM Studio", join(home, ".cache/lm-studio/models")),
    ...filesIn("Jan", join(data, "Jan/data"), "{llamacpp/models,models}/**/*.gguf"),
    ...filesIn("Jan", join(home, "jan/models")),
    ...filesIn(
      "Hugging Face",
      HF_HUB_CACHE || join(HF_HOME || join(cache, "huggingface"), "hub"),
      "*/snapshots/**/*.gguf",
    ),
  ];
  return [...Map.groupBy(found, (model) => realpathSync(model.path)).values()].flatMap((same) => same.slice(0, 1));
}

export function findCachedModels(): ModelOnDisk[] {
  return filesIn("Deskhand", modelsFolder());
}

export function modelNameOf(path: string): string {
  const name = basename(path).replace(/(-\d{5}-of-\d{5})?\.gguf$/i, "");
  if (name.startsWith("sha256-"))
    return ollamaModels(join(path, "../..")).find((one) => one.path === path)?.name ?? name;
  // Jan calls every file model.gguf.
  return name === "model" ? basename(dirname(path)) : name;
}

function filesIn(source: string, folder: string, pattern = "**/*.gguf"): ModelOnDisk[] {
  return globSync(pattern, { cwd: folder })
    .filter(isModelFile)
    .sort()
    .flatMap((file) => describe(join(folder, file), modelNameOf(join(folder, file)), source));
}

function ollamaModels(folder: string): ModelOnDisk[] {
  const manifests = join(folder, "manifests");
  return globSync("*/*/*/*", { cwd: manifests }).flatMap((file) => {
    try {
      const { layers } = manifestSchema.parse(JSON.parse(readFileSync(join(manifests, file), "utf8")));
      const weights = layers.find((layer) => layer.mediaType === "application/vnd.ollama.image.model");
      const name = file.split(sep).slice(-2).join(":");
      return weights ? describe(join(folder, "blobs", weights.digest.replace(":", "-")), name, "Ollama") : [];
    } catch {
      // One unreadable manifest must not hide the other models.
      return [];
    }
  });
}

/** Nothing, when a part is missing: an unfinished download, or a dangling link. */
function describe(path: string, name: string, source: string): ModelOnDisk[] {
  const parts = partsOf(path);
  if (!parts.every(existsSync)) return [];
  return [{ path, name, source, bytes: parts.reduce((sum, part) => sum + statSync(part).size, 0) }];
}
