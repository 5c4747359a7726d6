import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

/** Many Linux systems give huge pages only when asked. With them, a model's weights and context are read more quickly. */
const hugePages = { GLIBC_TUNABLES: "glibc.malloc.hugetlb=1" };

/**
 * Starts `NAME.worker`, which lies beside its caller both in the source and in the build, on this same runtime.
 * The caller must read its standard error, and the worker must exit on "disconnect".
 */
export function forkWorker(name: string, callerUrl: string): ChildProcess {
  return fork(fileURLToPath(new URL(`${name}.worker${extname(callerUrl)}`, callerUrl)), {
    env: { ...hugePages, ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
}
