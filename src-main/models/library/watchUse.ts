import type { Model } from "../../agent/model.ts";

/** Work that gives way: its signal is aborted by the model's next use, which the user's first keystroke already is. */
type SpareTimeWork<Result> = (signal: AbortSignal) => Promise<Result>;

export type WatchedModel = Model & {
  /** Runs the work as soon as nothing else uses the model. */
  borrow<Result>(work: SpareTimeWork<Result>): Promise<Result>;
  /** For a model that is no longer the chosen one: it leaves memory once nothing uses it. */
  retire(): Promise<void>;
  close(): Promise<void>;
};

const quietMs = 30_000;
const idleMs = 15 * 60_000;

/** Unloads a model that has been idle for long, and runs `whenQuiet` in each shorter pause. */
export function watchUse(model: Model & { unload(): Promise<void> }, whenQuiet: SpareTimeWork<void>): WatchedModel {
  const uses = new Set<Promise<unknown>>();
  let role: "chosen" | "retired" | "closed" = "chosen";
  let timers: NodeJS.Timeout[] = [];
  let spareTime = new AbortController();

  function endPause(): void {
    timers.forEach(clearTimeout);
    spareTime.abort(new Error("It gave way to a request. Try again when the model is free."));
    spareTime = new AbortController();
  }

  function startPause(): void {
    // Nobody waits for these, and a model that fails says so through its own state.
    const later = (work: () => Promise<void>, ms: number): NodeJS.Timeout =>
      setTimeout(() => work().catch(() => {}), ms).unref();
    timers = [later(() => model.unload(), role === "chosen" ? idleMs : quietMs)];
    if (role === "chosen") timers.push(later(() => whenQuiet(spareTime.signal), quietMs));
  }

  async function use<Result>(work: SpareTimeWork<Result>): Promise<Result> {
    if (role === "closed") throw new Error("Deskhand is closing.");
    endPause();
    const result = work(spareTime.signal);
    uses.add(result);
    try {
      return await result;
    } finally {
      uses.delete(result);
      if (uses.size === 0) startPause();
    }
  }

  return {
    name: model.name,
    onThisMachine: model.onThisMachine,
    contextSize: () => use(() => model.contextSize()),
    generate: (request, onDelta, signal) => use(() => model.generate(request, onDelta, signal)),
    prepare: (request) => use(async () => model.prepare?.(request)),
    aside: model.aside && ((messages) => use(async () => model.aside?.(messages))),
    async borrow<Result>(work: SpareTimeWork<Result>): Promise<Result> {
      while (uses.size > 0) await Promise.allSettled(uses);
      return use(work);
    },
    async retire(): Promise<void> {
      role = "retired";
      endPause();
      if (uses.size === 0) await model.unload();
    },
    async close(): Promise<void> {
      role = "closed";
      endPause();
      await model.unload();
    },
  };
}
