import type { Model } from "../../agent/model.ts";

type Unloadable = Model & { unload(): Promise<void> };

export type WatchedModel = Model & {
  /** For a model that is no longer the chosen one: it leaves memory as soon as nothing uses it. */
  retire(): Promise<void>;
  close(): Promise<void>;
};

const quietMs = 30_000;
export const idleMinutes = 15;

/**
 * Unloads a model that has been idle for long, and lends it to `whenQuiet` in a pause. That work gives way: its signal
 * is aborted by the next use, which the user's first keystroke already is.
 */
export function watchUse(model: Unloadable, whenQuiet?: (signal: AbortSignal) => Promise<void>): WatchedModel {
  let uses = 0;
  let role: "chosen" | "retired" | "closed" = "chosen";
  let timers: NodeJS.Timeout[] = [];
  let pause = new AbortController();

  function endPause(): void {
    timers.forEach(clearTimeout);
    pause.abort();
  }

  function startPause(): void {
    pause = new AbortController();
    const { signal } = pause;
    // Nobody waits for these, and a failure to load is reported through the model's own state.
    const later = (work: () => Promise<void> | undefined, ms: number): NodeJS.Timeout =>
      setTimeout(() => work()?.catch(() => {}), ms).unref();
    timers =
      role === "chosen"
        ? [later(() => whenQuiet?.(signal), quietMs), later(() => model.unload(), idleMinutes * 60_000)]
        : [later(() => model.unload(), quietMs)];
  }

  async function use<Result>(work: () => Promise<Result>): Promise<Result> {
    if (role === "closed") throw new Error("Deskhand is closing.");
    uses++;
    endPause();
    try {
      return await work();
    } finally {
      if (--uses === 0) startPause();
    }
  }

  return {
    name: model.name,
    onThisMachine: model.onThisMachine,
    contextSize: () => use(() => model.contextSize()),
    generate: (request, onDelta, signal) => use(() => model.generate(request, onDelta, signal)),
    prepare: (request) => use(async () => model.prepare?.(request)),
    async retire(): Promise<void> {
      role = "retired";
      endPause();
      if (uses === 0) await model.unload();
    },
    async close(): Promise<void> {
      role = "closed";
      endPause();
      await model.unload();
    },
  };
}
