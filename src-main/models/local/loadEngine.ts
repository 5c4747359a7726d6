import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { totalmem } from "node:os";
import { basename } from "node:path";
import { GgufInsights, type Llama, type LlamaContextSequence, readGgufFileInfo } from "node-llama-cpp";
import { type ChatFormat, chatFormat } from "../../calling/dialects/chatFormat.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { LoadedModel } from "../../protocol/models.ts";
import { gpuNameOf, loadLlama } from "./loadLlama.ts";
import { PromptCache } from "./promptCache.ts";
import { type Vocabulary, vocabularyOf } from "./vocabulary.ts";

export type EngineOptions = { path: string; contextSize?: number; stateFolder: string };

export type Engine = {
  sequence: LlamaContextSequence;
  vocabulary: Vocabulary;
  format: ChatFormat;
  /** Absent where nothing is kept on disk. */
  cache?: PromptCache;
  loaded: LoadedModel;
  /** The same model with a second, small context. */
  openSide(): Promise<Engine>;
};

const smallestContext = 4096;
const sideContext = 512;
/** A longer context than this slows a CPU more than it helps a small model. */
const usualContext = { cpu: 16_384, gpu: 32_768 };

export async function loadEngine(options: EngineOptions, onProgress: (progress: number) => void): Promise<Engine> {
  const { path, stateFolder } = options;
  const llama = await loadLlama({ gpu: true });
  const identity = await inspect(llama, options);
  const model = await llama.loadModel({ modelPath: path, onLoadProgress: onProgress });
  const template = model.fileInfo.metadata.tokenizer?.chat_template;
  if (!template) throw new Error(`${basename(path)} has no chat template. Choose an instruction model.`);
  const format = chatFormat(template, {
    bos_token: model.tokens.bosString ?? "",
    eos_token: model.tokens.eosString ?? "",
  });
  const gpu = model.gpuLayers > 0 ? await gpuNameOf(llama) : null;
  const max = Math.min(model.trainContextSize, options.contextSize ?? usualContext[gpu ? "gpu" : "cpu"]);
  // On a CPU, the batches of a few dozen tokens that make up most steps are a third quicker this way.
  const { attention, embedding_length: width = 0 } = model.fileInfo.architectureMetadata;
  const keysFitBlocks = (attention?.key_length ?? width / Number(attention?.head_count)) % 32 === 0;
  const tuning = gpu
    ? {}
    : {
        flashAttention: false,
        batchSize: 256,
        ...(keysFitBlocks && { experimentalKvCacheKeyType: "Q8_0" as const }),
      };
  // Without the whole window, a sliding-window model could not return to an earlier point of its prompt.
  const contextOptions = { threads: llama.maxThreads, ...tuning, swaFullCache: true };
  const contextSize = options.contextSize ? max : { min: Math.min(smallestContext, max), max };
  const context = await model.createContext({ ...contextOptions, contextSize });
  const sequence = context.getSequence();
  const settings = JSON.stringify([identity, llama.llamaCppRelease, llama.gpu, model.gpuLayers, tuning]);
  const cache = new PromptCache(sequence, stateFolder, createHash("sha256").update(settings).digest("hex"));
  await cache.refresh().catch(console.error);
  const loaded: LoadedModel = {
    dialect: format.dialect.name,
    canThink: format.canThink,
    contextSize: context.contextSize,
    maxContextSize: model.trainContextSize,
    threads: llama.maxThreads,
    gpu,
    ramBytes: model.memoryUsage.ram + context.memoryUsage.ram,
    vramBytes: model.memoryUsage.vram + context.memoryUsage.vram,
  };
  const engine: Engine = {
    sequence,
    vocabulary: vocabularyOf(model),
    format,
    cache,
    loaded,
    async openSide() {
      const side = await model.createContext({ ...contextOptions, contextSize: sideContext });
      return { ...engine, sequence: side.getSequence(), cache: undefined };
    },
  };
  return engine;
}

/** Refuses a file that cannot work, before llama.cpp can crash on it. Returns what tells this file from any other. */
async function inspect(llama: Llama, { path }: EngineOptions): Promise<unknown> {
  const name = basename(path);
  const { size, mtimeMs, ino } = await stat(path).catch(() => {
    throw new Error(`There is no model file at ${path}.`);
  });
  const info = await readGgufFileInfo(path, { sourceType: "filesystem", logWarnings: false }).catch((error) => {
    throw new Error(`${name} is not a whole GGUF file (${messageOf(error)}). Download it again.`);
  });
  if (!info.metadata.general?.architecture)
    throw new Error(`${name} is not a whole GGUF file: it describes no model. Download it again.`);
  const { modelSize } = await GgufInsights.from(info, llama);
  const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(2)} GB`;
  const memory = Math.min(totalmem(), process.constrainedMemory() || totalmem()) + (await llama.getVramState()).total;
  if (modelSize > memory) {
    throw new Error(
      `${name} needs ${gigabytes(modelSize)} of memory, and this machine has ${gigabytes(memory)}. Choose a smaller model.`,
    );
  }
  if (info.splicedParts === 1 && modelSize > size) {
    throw new Error(`${name} is cut off: it has ${gigabytes(size)} of ${gigabytes(modelSize)}. Download it again.`);
  }
  return [size, mtimeMs, ino, info.metadata.general];
}
