import type { Embed } from "../../agent/model.ts";
import type { AuxiliaryWorker } from "./auxiliary.worker.ts";
import { WorkerLink } from "./workerLink.ts";

const maxRemembered = 5000;

/** The embedding model, in a child process that starts on first use. Each text is embedded once. */
export function openEmbedder({ path }: { path: string }): { embed: Embed; close(): void } {
  let link: WorkerLink<AuxiliaryWorker> | undefined;
  const known = new Map<string, Float32Array>();
  const close = (): void => {
    void link?.close();
    link = undefined;
  };
  return {
    close,
    async embed(texts) {
      const found = new Map(texts.map((text) => [text, known.get(text)]));
      const fresh = [...found.keys()].filter((text) => !found.get(text));
      if (fresh.length > 0) {
        link ??= new WorkerLink("auxiliary");
        const vectors = await link.call("embed", { path, texts: fresh }).catch((error) => {
          close();
          throw error;
        });
        for (const [index, text] of fresh.entries()) found.set(text, vectors[index]);
      }
      for (const [text, vector] of found) {
        // Inserting anew keeps the map in order of use.
        known.delete(text);
        known.set(text, vector as Float32Array);
      }
      for (const text of known
        .keys()
        .take(Math.max(0, known.size - maxRemembered))
        .toArray())
        known.delete(text);
      return texts.map((text) => found.get(text) as Float32Array);
    },
  };
}
