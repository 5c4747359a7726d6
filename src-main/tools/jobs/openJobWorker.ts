import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { forkWorker } from "../../platform/forkWorker.ts";
import { takingTurns } from "../../protocol/takingTurns.ts";
import type { JobReply } from "./serveJobs.ts";

export type JobOptions = {
  /** Starts the sentence that reports a failure: "The query". */
  what: string;
  seconds: number;
  signal?: AbortSignal;
};

export type RunJob<Job, Result> = (job: Job, options: JobOptions) => Promise<Result>;

const idleMilliseconds = 5 * 60_000;

/**
 * Runs jobs, one at a time, in a child process that is killed on a time-out or an abort. The child starts on first
 * use, keeps its state between jobs, ends when idle, and never keeps this process alive.
 */
export function openJobWorker<Job extends object, Result>(name: string, callerUrl: string): RunJob<Job, Result> {
  let child: ChildProcess | undefined;
  let lastWords = "";
  let idle: NodeJS.Timeout | undefined;
  const queued = takingTurns();

  function start(): ChildProcess {
    const started = forkWorker(name, callerUrl);
    lastWords = "";
    started.stderr?.on("data", (chunk: Buffer) => {
      lastWords = `${lastWords}${chunk}`.slice(-4000);
    });
    started.on("error", () => started.kill("SIGKILL"));
    for (const handle of [started, started.channel, started.stderr as Socket]) handle?.unref();
    return started;
  }

  async function run(job: Job, { what, seconds, signal }: JobOptions): Promise<Result> {
    signal?.throwIfAborted();
    clearTimeout(idle);
    if (!child?.connected || child.killed) child = start();
    const worker = child;
    const finished = new AbortController();
    const listening = { signal: signal ? AbortSignal.any([signal, finished.signal]) : finished.signal };
    const timer = setTimeout(() => finished.abort(), seconds * 1000);
    let reply: JobReply<Result> | undefined;
    try {
      worker.send(job);
      [reply] = await Promise.race([
        once(worker, "message", listening),
        once(worker, "close", listening).then(() => []),
      ]);
    } catch (error) {
      worker.kill("SIGKILL");
      throw finished.signal.aborted ? new Error(`${what} took longer than ${seconds} seconds and was stopped.`) : error;
    } finally {
      clearTimeout(timer);
      finished.abort();
    }
    if (!reply) {
      if (lastWords.includes("out of memory")) throw new Error(`${what} needed too much memory and was stopped.`);
      throw new Error(`${what} ended unexpectedly. ${/^\w*Error.*/m.exec(lastWords)?.[0] ?? ""}`.trim());
    }
    idle = setTimeout(() => worker.kill("SIGKILL"), idleMilliseconds).unref();
    if ("error" in reply) throw new Error(reply.error);
    return reply.result;
  }

  return (job, options) =>
    new Promise((resolve, reject) => {
      // A job that is still waiting for its turn is stopped at once too.
      const stop = (): void => reject(options.signal?.reason);
      options.signal?.throwIfAborted();
      options.signal?.addEventListener("abort", stop);
      void queued(() => run(job, options))
        .then(resolve, reject)
        .finally(() => options.signal?.removeEventListener("abort", stop));
    });
}
