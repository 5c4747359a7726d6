import type { AuxiliaryWorker } from "./auxiliary.worker.ts";
import { WorkerLink } from "./workerLink.ts";

/** Asks in a child process, because a broken driver can crash whoever loads it. */
export async function probeGpu(): Promise<{ gpu: string | null; vramBytes: number }> {
  const link = new WorkerLink<AuxiliaryWorker>("auxiliary");
  return link.call("probeGpu", undefined).finally(() => link.close());
}
