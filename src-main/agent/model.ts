import type { ToolChoice } from "../protocol/conversations.ts";
import { type Arguments, addUsage, type Usage } from "../protocol/items.ts";

export type JsonSchema = Record<string, unknown>;

export type ToolSpec = { name: string; description: string; parameters: JsonSchema };

export type ModelCall = {
  id: string;
  name: string;
  arguments: Arguments;
  /** Set when the call was cut off or could not be read. Such a call never runs. */
  malformed?: string;
  /** The lowest probability of any token of the name, and of each argument. */
  confidence?: { name: number; arguments: Record<string, number> };
};

export type Message =
  | { role: "system" | "user"; text: string }
  | { role: "assistant"; text: string; thinking?: string; calls: ModelCall[] }
  | { role: "tool"; callId: string; name: string; text: string; failed?: boolean };

/** A text that arguments are likely to be copied from. A token that goes on copying it counts `weight` times as likely. */
export type Source = { text: string; weight: number; wholeLines?: boolean };

/** Guidance for a model whose probabilities can be seen. Others ignore it. */
export type Hints = {
  /** A likely reply. It changes nothing but the time that the reply takes. */
  expected?: string;
  /** Replies that would be wrong here, and whose first words are therefore not written. */
  unwanted?: string[];
  /** An answer may well do here, so a model that is known to call too readily must be sure of a call. */
  doubtsCall?: boolean;
  /** What to multiply the probability of opening a call by. */
  callWeight?: number;
  /** By name, what to multiply the probability of choosing a tool by. A model that is sure still has its way. */
  toolWeights?: Record<string, number>;
  /** The same, for the first call of the reply alone. */
  firstToolWeights?: Record<string, number>;
  /** A text that holds the numbers that an answer is likely to give. */
  figures?: string;
  /** What tells apart each entry of the list that the turn has fetched. */
  entries?: string[];
  sources?: Source[];
  /** Parameters with sources of their own. */
  parameters?: { tool: string; name: string; sources: Source[] }[];
};

export type ModelRequest = {
  messages: Message[];
  tools: ToolSpec[];
  toolChoice: ToolChoice;
  /** False allows at most one call. */
  parallelCalls?: boolean;
  thinking?: boolean;
  /** The answer must be JSON that fits this schema. */
  responseSchema?: JsonSchema;
  /** Greedy when absent. */
  temperature?: number;
  topP?: number;
  seed?: number;
  maxTokens?: number;
  stop?: string[];
  /** Whose evaluated state this is. What belongs to no conversation expires after a day. */
  conversation?: string;
  /** How many messages at the start are the same in every conversation, and so worth keeping evaluated. */
  fixedMessages?: number;
  /** The names of tools that come and go with servers or requests. They may be described after the fixed messages. */
  passingTools?: string[];
  hints?: Hints;

  /** The `start` of a fork of an earlier reply to this same request: the reply begins with it. */
  start?: string;
};

/** Another way that a reply's calls might have gone. `odds` are those of its last token against the chosen one. */
export type Fork = { start: string; odds: number; callsBefore: number; inValue: boolean };

export type Delta = { field: "text" | "thinking"; text: string };

export type ModelReply = {
  /** The concatenated deltas; it holds no call markup. */
  text: string;
  thinking: string;
  calls: ModelCall[];
  finish: "complete" | "length" | "aborted";
  /** What the model was given and what it wrote, for the inspector. */
  prompt: string;
  raw: string;
  usage: Usage;
  /** Where the model hesitated in its calls. Only a model that takes `hints` gives them. */
  forks?: Fork[];
};

/** Two tries at one request as one reply: the second's calls, and all that both wrote and cost. */
export function joinReplies(first: ModelReply, second: ModelReply): ModelReply {
  return {
    ...second,
    text: first.text + second.text,
    thinking: first.thinking + second.thinking,
    raw: `${first.raw}\n${second.raw}`,
    usage: { ...addUsage(first.usage, second.usage), promptTokens: first.usage.promptTokens },
  };
}

/** The request cannot be answered as it stands, whatever the state of the model: too long, or an unknown pinned tool. */
export class RequestError extends Error {}

export class PromptTooLongError extends RequestError {
  readonly promptTokens: number;
  readonly contextSize: number;

  constructor(promptTokens: number, contextSize: number) {
    super(`The prompt has ${promptTokens} tokens, too many for the model's context of ${contextSize}.`);
    this.promptTokens = promptTokens;
    this.contextSize = contextSize;
  }
}

export type Model = {
  name: string;
  /** False when requests leave this machine. */
  onThisMachine: boolean;
  /** Loads the model if need be. */
  contextSize(): Promise<number>;
  /** An abort resolves with what was written so far. A failure rejects with a message fit to show. */
  generate(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<ModelReply>;
  /** Evaluates a prompt ahead of need and keeps it. Any `generate` takes precedence. */
  prepare?(request: ModelRequest): Promise<void>;
  /** A few words in reply to a short prompt, which leave what the model has read in place. Only a GGUF gives them, in a script that it knows. */
  aside?(messages: Message[]): Promise<ModelReply | undefined>;
};

/** A unit-length vector for each description. Its product with `wanted` is its fit, which is 0 for a typical request. */
export type Embed = (
  request: string,
  descriptions: string[],
) => Promise<{ wanted: Float32Array; vectors: Float32Array[] }>;
