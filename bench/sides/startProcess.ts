import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";

export type Running = {
  input: Writable;
  output: Readable;
  /** Throws if the process has ended. */
  assertAlive(): void;
  /** The sum of the peak resident sizes of the process and its descendants; 0 without Linux's /proc. */
  peakBytes(): number;
  stop(): Promise<void>;
};

/** Its standard error goes to `log`. With `stopBy: "input"` it is ended by closing its standard input. */
export function startProcess(
  [command = "", ...args]: string[],
  log: string,
  { env, stopBy }: { env?: NodeJS.ProcessEnv; stopBy?: "input" | "SIGKILL" } = {},
): Running {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  const ended = once(child, "exit").catch(() => {});
  const kill = (): void => void child.kill(stopBy === "SIGKILL" ? stopBy : "SIGTERM");
  process.once("exit", kill);
  child.stderr.pipe(createWriteStream(log, { flags: "a" }));
  child.stdin.on("error", () => {});
  return {
    input: child.stdin,
    output: child.stdout,
    assertAlive() {
      if (child.exitCode !== null || child.signalCode) throw new Error(`${command} ended early. See ${log}.`);
    },
    peakBytes: () => treePeakBytes(child.pid),
    async stop() {
      child.stdout.resume();
      if (stopBy === "input") child.stdin.end();
      else kill();
      await ended;
      process.off("exit", kill);
    },
  };
}

/** The command that runs Deskhand from its source, on this same runtime. */
export const deskhandCommand = [process.execPath, join(import.meta.dirname, "../../src-main/cli/main.ts")];

function treePeakBytes(root: number | undefined): number {
  const processes = globSync("/proc/[0-9]*").flatMap((folder) => {
    try {
      const status = readFileSync(join(folder, "status"), "utf8");
      const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0);
      return { id: field("Pid"), parent: field("PPid"), bytes: 1024 * (field("VmHWM") || field("VmRSS")) };
    } catch {
      // It ended in the meantime.
      return [];
    }
  });
  const total = ({ id, bytes }: { id: number; bytes: number }): number =>
    processes.filter(({ parent }) => parent === id).reduce((sum, child) => sum + total(child), bytes);
  const found = processes.find(({ id }) => id === root);
  return found ? total(found) : 0;
}
