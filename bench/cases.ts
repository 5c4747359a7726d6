import type { Usage } from "../src-main/protocol/items.ts";
import type { Rig } from "./sides/withRig.ts";

export type Side = "deskhand" | "peer";

/** `status` is set where the call was really run. */
export type Call = { tool: string; arguments: unknown; status?: string };

export type Reply = {
  text: string;
  calls: Call[];
  usage: Usage;
  /** Why the side gave no proper answer. */
  error?: string;
  offered?: string[];
  firstTokenMilliseconds?: number;
};

/** What one side did with one case: all that scoring needs, so that a stored one can be scored again. */
export type Outcome = Reply & {
  milliseconds: number;
  /** The files that differ afterwards; null: gone. */
  changes?: Record<string, string | null>;
};

export type Score = { verdict: "right" | "wrong" | "invalid"; why?: string; wrongChange?: boolean };

export type Case = {
  id: string;
  category: string;
  prompt: string;
  /** All that the peer's reply depends on, apart from its model and template. Without it the reply is not kept. */
  peerInput?: unknown;
  run(rig: Rig, side: Side): Promise<Outcome>;
  score(outcome: Outcome): Score;
};

export type Result = Pick<Case, "id" | "category" | "prompt"> & Score & { side: Side; outcome: Outcome };
