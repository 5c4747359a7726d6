import { z } from "zod";

export const modelChoiceSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("local"), path: z.string(), contextSize: z.number().int().min(1024).optional() }),
  z.object({ type: z.literal("endpoint"), url: z.string(), name: z.string() }),
]);
export type ModelChoice = z.infer<typeof modelChoiceSchema>;

export type LoadedModel = {
  dialect: string;
  canThink: boolean;
  contextSize: number;
  maxContextSize: number;
  threads: number;
  gpu: string | null;
  ramBytes: number;
  vramBytes: number;
};

/** "idle": chosen but not in memory. "preparing": reading a prompt ahead of the request that will need it. */
export type LoadState =
  | { state: "idle" }
  | { state: "loading"; progress: number }
  | { state: "preparing"; progress: number; loaded: LoadedModel }
  | { state: "ready"; loaded: LoadedModel }
  | { state: "failed"; reason: string };

export type ModelCheck = { passed: number; total: number; tokensPerSecond: number; advice?: string };

export type ModelStatus = {
  choice: ModelChoice | null;
  name: string;
  onThisMachine: boolean;
  load: LoadState;
  check?: ModelCheck;
  /** Set while the model is served to other programs. */
  serving?: { url: string; key: string };
};

export type ModelLibrary = {
  recommended: { uri: string; name: string; note: string; bytes: number; licence: string; fits: boolean }[];
  onDisk: { path: string; name: string; bytes: number; source: string; fits: boolean; uri?: string }[];
  /** From the environment, only to pre-fill the form. */
  suggestedEndpoint: { url: string; name: string; hasKey: boolean };
  promptCacheBytes: number;
};

export type Download = {
  uri: string;
  state: "downloading" | "verifying" | "done" | "cancelled" | "failed";
  receivedBytes: number;
  totalBytes: number;
  reason?: string;
};

/** One line of `deskhand doctor`. */
export type Finding = { subject: string; state: "ok" | "warning" | "broken"; detail: string; remedy?: string };
