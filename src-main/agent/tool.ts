import type { Arguments, Display, Preview } from "../protocol/items.ts";
import type { ToolSpec } from "./model.ts";

export type ToolResult = {
  /** For the model, whole. A write's text is one past-tense sentence, which also goes into the turn's record. */
  text: string;
  display?: Display[];
  failed?: boolean;
  /** For a call that makes several changes: a sentence for each, which go into the record in place of `text`. */
  changes?: string[];
};

export type RunContext = { signal: AbortSignal; onProgress(message: string): void };

/** A call with its paths resolved and its preview made. Planning changes nothing. */
export type Plan = {
  /** As they will be used: a corrected path replaces the model's spelling. */
  arguments: Arguments;
  /** "send" carries data off the machine. "unknown" is an MCP tool that is not marked as a read. */
  effect: "read" | "write" | "send" | "unknown";
  /** A read that asks all the same, and why: "This file may hold credentials." */
  sensitive?: string;
  /** A marked read on a server that can reach the network. */
  reachesNetwork?: boolean;
  /** Whether the result holds content of the user's files. */
  readsUserFiles?: boolean;
  /** The call is known to fail, and running it only tells why. */
  futile?: boolean;
  /** A write after which its subject is no longer where it was. */
  vacates?: "moves" | "deletes";
  preview: Preview;
  /** Differs whenever anything that the preview rests on has changed. */
  fingerprint: string;
  /** Saves what undo needs. Called just before `run`, which changes nothing until this is done, and fails if this does. */
  saveForUndo?(turn: string): Promise<void>;
  run(context: RunContext): Promise<ToolResult>;
};

/** `name` is the tool's own name; it is distinct only together with `server`. */
export type Tool = ToolSpec & {
  server: string | null;
  /** Member of the fixed set that is in view whenever the conversation has a folder. */
  fileTool?: boolean;
  /** The parameter that quotes lines of a file. */
  quotes?: string;
  /** Takes arguments that fit `parameters`. A thrown error's message goes to the model, so it says what to do instead. */
  plan(input: Arguments): Promise<Plan>;
};

export class MissingPathError extends Error {}

/** A path lies outside every grant. The window offers to grant `folder`. */
export class OutsideGrantsError extends Error {
  readonly folder: string;

  constructor(message: string, folder: string) {
    super(message);
    this.folder = folder;
  }
}

/** Thrown by `run` when going on needs a fresh approval, as after a redirect to another host. */
export class NeedsApproval extends Error {
  readonly plan: Plan;

  constructor(reason: string, plan: Plan) {
    super(reason);
    this.plan = plan;
  }
}
