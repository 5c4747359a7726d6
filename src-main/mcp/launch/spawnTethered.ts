import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";

export type Launch = {
  /** What confines the command, or nothing. */
  wrapper: string[];
  command: string[];
  env: Record<string, string>;
  cwd: string;
};

export type Tethered = {
  child: ChildProcessWithoutNullStreams;
  /** Resolves once the output has been read: with "code 0", "signal SIGKILL" or the like. */
  ended: Promise<string>;
  stop(): Promise<void>;
};

// Descriptor 3 closes when the app ends, however it ends. A watcher then takes the whole process group down.
const tether = `( (trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`;
// The server's variables take effect only inside the wrapper: LD_PRELOAD, say, must not reach the wrapper itself.
const enter = `eval "exec /usr/bin/env -i -- $DESKHAND_ENV \\"\\$@\\""`;

/** Starts a command whose processes cannot outlive this one. */
export function spawnTethered({ wrapper, command, env, cwd }: Launch): Tethered {
  const variables = Object.entries(env).map(([name, value]) => shellWord(`${name}=${value}`));
  const child = spawn("/bin/sh", ["-c", tether, "sh", ...wrapper, "/bin/sh", "-c", enter, "sh", ...command], {
    cwd,
    env: { PATH: "/usr/bin:/bin", DESKHAND_ENV: variables.join(" ") },
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  let exited = false;
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid && !exited) process.kill(-child.pid, signal);
    } catch {
      // The group is gone already.
    }
  };
  // A write to a process that has ended is reported by `ended`.
  child.stdin.on("error", () => {});
  const ended = new Promise<string>((resolve) => {
    child.once("error", (error) => resolve(error.message));
    child.once("exit", (code, signal) => {
      signalGroup("SIGKILL");
      exited = true;
      const report = (): void => resolve(signal ? `signal ${signal}` : `code ${code}`);
      child.once("close", report);
      // A process that has left the group may hold the pipes open.
      setTimeout(report, 1000).unref();
    });
  }).finally(() => {
    for (const stream of child.stdio) stream?.destroy();
  });
  return {
    child,
    ended,
    async stop() {
      child.stdin.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        await Promise.race([ended, delay(500, undefined, { ref: false })]);
        signalGroup(signal);
      }
      await ended;
    },
  };
}

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
