import type { LoadState } from "../../src-main/protocol/models.ts";

export function describeLoad(load: LoadState): string {
  if (load.state === "loading") return `Loading the model, ${Math.round(load.progress * 100)}%`;
  if (load.state === "preparing") return `Reading ahead, ${Math.round(load.progress * 100)}%`;
  return { idle: "Loads when needed", ready: "Ready", failed: "Failed" }[load.state];
}
