import type { ModelLibrary } from "../../protocol/models.ts";
import { recommendedModels } from "./catalogue.ts";
import { findDownloaded } from "./downloadModel.ts";
import { findModelsOnDisk } from "./findModelsOnDisk.ts";
import { fitsInMemory } from "./fitsInMemory.ts";

/** What there is to choose from. It asks no server. */
export function describeLibrary(vramBytes: number): Pick<ModelLibrary, "recommended" | "onDisk"> {
  const uris = new Map(recommendedModels.map(({ uri }) => [findDownloaded(uri), uri]));
  return {
    recommended: recommendedModels.map((model) => ({ ...model, fits: fitsInMemory(model.bytes, vramBytes) })),
    onDisk: findModelsOnDisk().map((model) => ({
      ...model,
      fits: fitsInMemory(model.bytes, vramBytes),
      uri: uris.get(model.path),
    })),
  };
}
