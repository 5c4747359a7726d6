import type { ChildProcess } from "node:child_process";
import { PromptTooLongError } from "../../agent/model.ts";
import { forkWorker } from "../../platform/forkWorker.ts";
import { messageOf } from "../../protocol/errors.ts";

export type CallContext<Update> = { update(update: Update): void; signal: AbortSignal };
type Methods = Record<string, (input: never, context: CallContext<never>) => unknown>;
type UpdateOf<Method> = Method extends (input: never, context: CallContext<infer Update>) => unknown ? Update : never;

type ToWorker = { id: number; method?: string; input?: unknown };
type FromWorker = { id: number; update?: unknown; result?: unknown; error?: string; tooLong?: [number, number] };

/** In a worker: answers its parent's calls, and ends with it. A message without a method aborts that call. */
export function answerParent(methods: Methods): void {
  const running = new Map<number, AbortController>();
  const send = (message: FromWorker): void => void (process.connected && process.send?.(message, () => {}));
  // A signal to the whole process group is the parent's to act on; it has this process save its state first.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  // Exiting in the usual way would wait for a batch that is being evaluated.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.on("message", async ({ id, method, input }: ToWorker) => {
    if (method === undefined) return running.get(id)?.abort();
    const abort = new AbortController();
    running.set(id, abort);
    try {
      const context = { update: (update: unknown) => send({ id, update }), signal: abort.signal };
      send({ id, result: await methods[method]?.(input as never, context) });
    } catch (error) {
      const tooLong =
        error instanceof PromptTooLongError ? ([error.promptTokens, error.contextSize] as [number, number]) : undefined;
      send({ id, error: messageOf(error), tooLong });
    }
    running.delete(id);
  });
}

type Waiting = { resolve(result: never): void; reject(error: Error): void; onUpdate?(update: never): void };

/** In the parent: a running worker. When it ends, every open call fails with the cause. */
export class WorkerLink<Worker extends Methods> {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, Waiting>();
  private lastId = 0;
  private failure?: Error;
  readonly ended: Promise<Error>;

  constructor(name: string) {
    this.child = forkWorker(name, import.meta.url);
    let log = "";
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      log = (log + text).slice(-2000);
    });
    this.child.on("message", ({ id, update, result, error, tooLong }: FromWorker) => {
      const call = this.waiting.get(id);
      if (update !== undefined) return call?.onUpdate?.(update as never);
      this.waiting.delete(id);
      if (error === undefined) call?.resolve(result as never);
      else call?.reject(tooLong ? new PromptTooLongError(...tooLong) : new Error(error));
    });
    this.ended = new Promise((resolve) => {
      const fail = (cause: string): void => {
        const lastWords = log.trim().split("\n").at(-1);
        this.failure = new Error(
          `The ${name} process ended (${cause}).${lastWords ? ` Its last message: ${lastWords}` : ""}`,
        );
        for (const call of this.waiting.values()) call.reject(this.failure);
        resolve(this.failure);
      };
      this.child.on("error", (error) => fail(error.message));
      this.child.on("exit", (code, signal) =>
        fail(signal === "SIGKILL" ? "killed, perhaps for lack of memory" : (signal ?? `exit code ${code}`)),
      );
    });
  }

  call<Name extends keyof Worker & string>(
    method: Name,
    input: Parameters<Worker[Name]>[0],
    { onUpdate, signal }: { onUpdate?(update: UpdateOf<Worker[Name]>): void; signal?: AbortSignal } = {},
  ): Promise<Awaited<ReturnType<Worker[Name]>>> {
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.lastId;
    // A send that fails is reported by "exit".
    const send = (message: ToWorker): void => void this.child.send(message, () => {});
    const abort = (): void => send({ id });
    const result = new Promise<Awaited<ReturnType<Worker[Name]>>>((resolve, reject) =>
      this.waiting.set(id, { resolve, reject, onUpdate }),
    );
    send({ id, method, input });
    signal?.addEventListener("abort", abort);
    return result.finally(() => signal?.removeEventListener("abort", abort));
  }

  async close(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.ended;
  }
}
