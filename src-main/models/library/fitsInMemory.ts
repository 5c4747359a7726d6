import { totalmem } from "node:os";

/** Whether a model of this size, with a context of useful length, leaves room for the system and other programs. */
export function fitsInMemory(modelBytes: number, vramBytes = 0, ramBytes = usableMemory()): boolean {
  // The two are not added up: Apple silicon and integrated GPUs report a share of the same memory.
  return modelBytes * 1.1 + 1e9 <= Math.max(ramBytes * 0.6, vramBytes);
}

export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}
