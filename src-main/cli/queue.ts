/** Holds what arrives early for one reader at a time. */
export type Queue<Value> = {
  readonly waiting: Value[];
  push(value: Value): void;
  end(): void;
  /** Resolves with nothing once the queue has ended and is empty, or on an abort. */
  take(signal?: AbortSignal): Promise<Value | undefined>;
};

export function createQueue<Value>(): Queue<Value> {
  const waiting: Value[] = [];
  let hasEnded = false;
  let wake = (): void => {};
  return {
    waiting,
    push(value) {
      waiting.push(value);
      wake();
    },
    end() {
      hasEnded = true;
      wake();
    },
    async take(signal) {
      if (waiting.length === 0 && !hasEnded && !signal?.aborted) {
        await new Promise<void>((resolve) => {
          wake = resolve;
          signal?.addEventListener("abort", () => resolve(), { once: true });
        });
      }
      return signal?.aborted ? undefined : waiting.shift();
    },
  };
}
