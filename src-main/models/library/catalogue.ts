import { join } from "node:path";
import { cacheFolder } from "../../platform/folders.ts";

export type RecommendedModel = { uri: string; name: string; note: string; bytes: number; licence: string };

/** A model that has one fixed place in the cache, whether it was downloaded as a GGUF or converted from its weights. */
export type PinnedModel = {
  uri: string;
  /** Relative to the cache folder. */
  file: string;
  /** For networks that refuse `uri`: the repository of the original weights. */
  conversion: { repository: string; type: "q8_0" | "q4_k_m" };
};

export const testModel: PinnedModel = {
  uri: "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF:Q4_K_M",
  file: "models/smollm2-1.7b-instruct-q4_k_m.gguf",
  conversion: { repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct", type: "q4_k_m" },
};

/** The first is the default. Sizes are those of the Q4_K_M files, rounded. */
export const recommendedModels = [
  {
    uri: "hf:Qwen/Qwen3-4B-GGUF:Q4_K_M",
    name: "Qwen3 4B",
    note: "The usual choice for a laptop; many languages. Not yet run with Deskhand.",
    bytes: 2.5e9,
    licence: "Apache-2.0",
  },
  {
    uri: "hf:ggml-org/Qwen3-1.7B-GGUF:Q4_K_M",
    name: "Qwen3 1.7B",
    note: "Quicker, for machines with little memory or no GPU. Not yet run with Deskhand.",
    bytes: 1.3e9,
    licence: "Apache-2.0",
  },
  {
    uri: "hf:Qwen/Qwen3-8B-GGUF:Q4_K_M",
    name: "Qwen3 8B",
    note: "The most capable here; slow without a GPU. Not yet run with Deskhand.",
    bytes: 5e9,
    licence: "Apache-2.0",
  },
  {
    uri: "hf:ggml-org/SmolLM3-3B-GGUF:Q4_K_M",
    name: "SmolLM3 3B",
    note: "The best of those that Deskhand has been measured with; English and five other European languages.",
    bytes: 1.92e9,
    licence: "Apache-2.0",
  },
  {
    uri: testModel.uri,
    name: "SmolLM2 1.7B",
    note: "The model that Deskhand's tests run. English only, and weaker than the others.",
    bytes: 1.06e9,
    licence: "Apache-2.0",
  },
] as const satisfies RecommendedModel[];

/** Finds the tools that fit a request. */
export const embeddingModel: PinnedModel = {
  uri: "hf:dinab/multilingual-e5-base-Q8_0-GGUF:Q8_0",
  file: "embedding/multilingual-e5-base-q8_0.gguf",
  conversion: { repository: "intfloat/multilingual-e5-base", type: "q8_0" },
};

export function pinnedPath(model: PinnedModel): string {
  return join(cacheFolder(), model.file);
}

/** Holds each download as OWNER/REPOSITORY/FILE. */
export function modelsFolder(): string {
  return join(cacheFolder(), "models");
}
