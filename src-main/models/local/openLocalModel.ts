import { basename } from "node:path";
import type { Model, ModelReply } from "../../agent/model.ts";
import { messageOf } from "../../protocol/errors.ts";
import { noUsage } from "../../protocol/items.ts";
import type { LoadedModel, LoadState } from "../../protocol/models.ts";
import type { InferenceWorker } from "./inference.worker.ts";
import type { EngineOptions } from "./loadEngine.ts";
import { WorkerLink } from "./workerLink.ts";

export type LocalModel = Model & {
  load(): Promise<LoadedModel>;
  /** Saves the evaluated state and frees the memory. The next request loads the model again. */
  unload(): Promise<void>;
  /** Resolves once the conversation's state can no longer be written to disk. */
  forget(conversation: string): Promise<void>;
};

type Running = { link: WorkerLink<InferenceWorker>; ready: Promise<LoadedModel>; loaded?: LoadedModel };

/** llama.cpp runs in a child process, so a native crash fails one request and nothing else. */
export function openLocalModel({
  onState,
  ...options
}: EngineOptions & { onState?(state: LoadState): void }): LocalModel {
  let running: Running | undefined;
  let preparing = new AbortController();
  let unloading = new AbortController();
  let lastAside: { asked: string; reply?: ModelReply } | undefined;

  function start(): Running {
    if (running) return running;
    const link = new WorkerLink<InferenceWorker>("inference");
    const fail = (error: unknown): void => {
      if (running !== started) return;
      running = undefined;
      onState?.({ state: "failed", reason: messageOf(error) });
      void link.close();
    };
    const onUpdate = (progress: number): void => onState?.({ state: "loading", progress });
    const started: Running = { link, ready: link.call("load", options, { onUpdate }) };
    running = started;
    onUpdate(0);
    started.ready.then((loaded) => {
      started.loaded = loaded;
      onState?.({ state: "ready", loaded });
    }, fail);
    void link.ended.then(fail);
    return started;
  }

  return {
    name: basename(options.path, ".gguf"),
    onThisMachine: true,
    load: () => start().ready,
    contextSize: async () => (await start().ready).contextSize,

    generate(request, onDelta, callerSignal) {
      preparing.abort();
      const signal = AbortSignal.any([callerSignal, unloading.signal]);
      const soFar: ModelReply = {
        text: "",
        thinking: "",
        calls: [],
        finish: "aborted",
        prompt: "",
        raw: "",
        usage: noUsage,
      };
      if (signal.aborted) return Promise.resolve(soFar);
      const { link, ready } = start();
      const { promise, resolve, reject } = Promise.withResolvers<ModelReply>();
      // Stop does not wait for the model to load, or for the batch that is being evaluated.
      const stop = (): void => resolve({ ...soFar, raw: soFar.thinking + soFar.text });
      signal.addEventListener("abort", stop);
      const onUpdate: typeof onDelta = (delta) => {
        if (signal.aborted) return;
        soFar[delta.field] += delta.text;
        onDelta(delta);
      };
      ready
        .then(() => (signal.aborted ? soFar : link.call("generate", request, { onUpdate, signal })))
        .then(resolve, reject);
      return promise.finally(() => signal.removeEventListener("abort", stop));
    },

    async prepare(request) {
      preparing.abort();
      preparing = new AbortController();
      const { signal } = preparing;
      const current = start();
      const loaded = await current.ready;
      if (signal.aborted) return;
      let shown = false;
      const onUpdate = (progress: number): void => {
        // A draft is read in one batch, which is too quick to be worth showing.
        shown ||= progress > 0;
        if (shown) onState?.({ state: "preparing", progress, loaded });
      };
      await current.link.call("prepare", request, { onUpdate, signal });
      if (shown && running === current) onState?.({ state: "ready", loaded });
    },

    async aside(messages) {
      // Each step of a turn, and the draft before it, asks the same.
      const asked = JSON.stringify(messages);
      if (lastAside?.asked === asked) return lastAside.reply && { ...lastAside.reply, usage: noUsage };
      preparing.abort();
      const { link, ready } = start();
      await ready;
      lastAside = { asked, reply: await link.call("aside", messages) };
      return lastAside.reply;
    },

    async forget(conversation) {
      if (running?.loaded) await running.link.call("forget", conversation).catch(() => {});
    },

    async unload() {
      const ending = running;
      running = undefined;
      preparing.abort();
      unloading.abort();
      unloading = new AbortController();
      // A worker that died has nothing to save.
      if (ending?.loaded) await ending.link.call("save", undefined).catch(() => {});
      await ending?.link.close();
      if (!running) onState?.({ state: "idle" });
    },
  };
}
