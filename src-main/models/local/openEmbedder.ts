import { basename, join } from "node:path";
import type { Embed } from "../../agent/model.ts";
import type { AuxiliaryWorker } from "./auxiliary.worker.ts";
import { typicalRequests } from "./typicalRequests.ts";
import { openVectorCache } from "./vectorCache.ts";
import { WorkerLink } from "./workerLink.ts";

/** E5 finds all texts much alike. This spreads the fits of a request's tools to about a tenth. */
const spread = 8;

/**
 * The embedding model, in a child process that starts on first use. It likes some tools for any request, above all those
 * in the request's language, so the average of typical requests is taken off. The user's requests
 * never reach the disk.
 */
export function openEmbedder({ path, dataFolder }: { path: string; dataFolder: string }): {
  embed: Embed;
  close(): void;
} {
  let link: WorkerLink<AuxiliaryWorker> | undefined;
  const close = (): void => {
    void link?.close();
    link = undefined;
  };
  const compute = (texts: string[]): Promise<Float32Array[]> => {
    link ??= new WorkerLink("auxiliary");
    return link.call("embed", { path, texts }).catch((error) => {
      close();
      throw error;
    });
  };
  const passing = openVectorCache(compute);
  const lasting = openVectorCache(compute, join(dataFolder, `${basename(path, ".gguf")}.vectors`));
  // The model was trained with these two prefixes.
  const asQuery = (text: string): string => `query: ${text}`;
  const asPassage = (text: string): string => `passage: ${text}`;

  return {
    close,
    async embed(request, descriptions) {
      const [asked = new Float32Array()] = await passing([asQuery(request)]);
      const vectors = await lasting([...descriptions.map(asPassage), ...typicalRequests(request).map(asQuery)]);
      const typical = vectors.splice(descriptions.length);
      const usual = (at: number): number => typical.reduce((sum, one) => sum + (one[at] ?? 0), 0) / typical.length;
      return { wanted: asked.map((part, at) => spread * (part - usual(at))), vectors };
    },
  };
}
