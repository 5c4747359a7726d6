import type { LlamaEmbeddingContext } from "node-llama-cpp";
import { gpuNameOf, loadLlama } from "./loadLlama.ts";
import { answerParent } from "./workerLink.ts";

const maxTokens = 128;
let embedding: Promise<LlamaEmbeddingContext> | undefined;

async function loadEmbedder(modelPath: string): Promise<LlamaEmbeddingContext> {
  const llama = await loadLlama({ gpu: false });
  const model = await llama.loadModel({ modelPath });
  // One thread does not fight the language model for cores.
  return model.createEmbeddingContext({ contextSize: 2 * maxTokens, batchSize: 2 * maxTokens, threads: 1 });
}

const methods = {
  async embed({ path, texts }: { path: string; texts: string[] }): Promise<Float32Array[]> {
    embedding ??= loadEmbedder(path);
    const context = await embedding;
    // The model was trained with this first token, which node-llama-cpp leaves out for its kind of vocabulary.
    const { bos } = context.model.tokens;
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const tokens = context.model.tokenize(text.slice(0, 1000) || ".").slice(0, maxTokens);
      const { vector } = await context.getEmbeddingFor(bos === null ? tokens : [bos, ...tokens]);
      const length = Math.hypot(...vector) || 1;
      vectors.push(Float32Array.from(vector, (part) => part / length));
    }
    return vectors;
  },
  async probeGpu(): Promise<{ gpu: string | null; vramBytes: number }> {
    const llama = await loadLlama({ gpu: true });
    return { gpu: await gpuNameOf(llama), vramBytes: (await llama.getVramState()).total };
  },
};

export type AuxiliaryWorker = typeof methods;
answerParent(methods);
