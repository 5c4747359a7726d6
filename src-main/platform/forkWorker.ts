import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * Starts `NAME.worker`, which lies beside its caller both in the source and in the build, on this same runtime.
 * The caller must read its standard error, and the worker must exit on "disconnect".
 */
export function forkWorker(name: string, callerUrl: string): ChildProcess {
  return fork(fileURLToPath(new URL(`${name}.worker${extname(callerUrl)}`, callerUrl)), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
}
