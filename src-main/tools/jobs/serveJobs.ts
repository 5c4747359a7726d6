import { Worker } from "node:worker_threads";
import { messageOf } from "../../protocol/errors.ts";

export type JobReply<Result> = { result: Result } | { error: string };

const gigabytes = 3;

// A thread of its own, because a busy job never returns to the event loop and so never sees "disconnect".
const watchdog = `setInterval(() => {
  const tooLarge = process.memoryUsage.rss() > ${gigabytes} * 2 ** 30;
  if (tooLarge) process.getBuiltinModule("node:fs").writeSync(2, "out of memory");
  if (tooLarge || process.ppid !== ${process.ppid}) process.kill(process.pid, "SIGKILL");
}, 250);`;

/** The child's side of `openJobWorker`. The process ends with its parent, or when it holds too much memory. */
export function serveJobs<Job, Result>(work: (job: Job) => Result | Promise<Result>): void {
  new Worker(watchdog, { eval: true }).unref();
  process.on("disconnect", () => process.exit());
  process.on("message", async (job: Job) => {
    let reply: JobReply<Result>;
    try {
      reply = { result: await work(job) };
    } catch (error) {
      reply = { error: messageOf(error) };
    }
    process.send?.(reply);
  });
}
