import type { ToolChoice } from "../protocol/conversations.ts";
import type { Arguments, CallItem, Item, RecordItem, Usage } from "../protocol/items.ts";
import type { Delta, Model } from "./model.ts";
import type { Tool } from "./tool.ts";

export type ProposedCall = {
  tool: string;
  server: string | null;
  arguments: Arguments;
  /** Set when the call must not run; it is recorded as an error with this result. */
  refusal?: string;
};

/**
 * The one way to run tools. It never rejects for a call's sake: each call comes back, in order, as a saved item with
 * exactly one result, also after Stop. `step` is null for the app's own look-ups.
 */
export type Gate = (calls: ProposedCall[], step: string | null) => Promise<CallItem[]>;

export type Transcript = {
  /** The whole conversation, oldest first, with this turn's request and all that has been saved since. */
  items(): readonly Item[];
  /** Commits a new or changed item, then reports it. */
  save(item: Item): void;
  stream(step: string, delta: Delta): void;
  savePrompt(step: string, prompt: string): void;
};

/** `path` is spelled as the file tools take and print it. */
export type FileEntry = { path: string; isFolder: boolean; bytes: number };

/** What a conversation can use. */
export type Setting = {
  conversation: string | undefined;
  instructions: string;
  model: Model;
  tools: Tool[];
  /** Everything in the granted folders that is not hidden, shallowest first, up to a limit. */
  listFiles(): Promise<FileEntry[]>;
  /** The start of a text file, only for ranking it; empty for any that a read would refuse or ask about. */
  peekFile(path: string): Promise<string>;
};

export type Turn = Setting & {
  id: string;
  gate: Gate;
  /** Makes the harness's own tools known to the gate. */
  addTools(tools: Tool[]): void;
  transcript: Transcript;
  /** For the first step. */
  toolChoice: ToolChoice;
  thinking: boolean;
  signal: AbortSignal;
};

export type TurnEnding = {
  outcome: Exclude<RecordItem["outcome"], "interrupted">;
  reason?: string;
  usage: Usage;
};

export type Agent = {
  /** Never rejects: a failure is an ending. The caller saves the request before and the record after. */
  run(turn: Turn): Promise<TurnEnding>;
  /** Has the model read what the next turn will start with. `redact` is the gate's. */
  prepare(setting: Setting, history: readonly Item[], draft: string, redact: (text: string) => string): Promise<void>;
};
