import { ServerProblem } from "../ServerProblem.ts";
import type { LaunchSetting } from "./prepareLaunch.ts";
import { maxLogLineBytes, readLines } from "./readLines.ts";
import { type Launch, spawnTethered } from "./spawnTethered.ts";

export async function runInstaller(launch: Launch, name: string, { signal, log }: LaunchSetting): Promise<void> {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(600_000)]);
  limit.throwIfAborted();
  const { child, ended, stop } = spawnTethered(launch);
  child.stdin.end();
  let complaint: string | undefined;
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, maxLogLineBytes, (line) => {
      log(line);
      if (/error|×/i.test(line) && !/^npm error (code|syscall|errno)/.test(line)) complaint ??= line;
    });
  }
  limit.addEventListener("abort", stop);
  const ending = await ended;
  limit.removeEventListener("abort", stop);
  if (ending === "code 0") return;
  throw new ServerProblem(
    `${name} could not be installed: ${limit.aborted ? "it took over 10 minutes" : (complaint ?? `the installer ended with ${ending}`)}`,
    "Check the package's name and the network, which is needed this once. The log has the details.",
  );
}
