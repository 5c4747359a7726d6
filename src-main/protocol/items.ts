import { z } from "zod";

export const argumentsSchema = z.record(z.string(), z.unknown());
export type Arguments = z.infer<typeof argumentsSchema>;

export const usageSchema = z.object({
  promptTokens: z.number(),
  /** The prompt tokens that were really computed, not found in a cache. */
  evaluatedTokens: z.number(),
  generatedTokens: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;
export const noUsage: Usage = { promptTokens: 0, evaluatedTokens: 0, generatedTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    promptTokens: a.promptTokens + b.promptTokens,
    evaluatedTokens: a.evaluatedTokens + b.evaluatedTokens,
    generatedTokens: a.generatedTokens + b.generatedTokens,
  };
}

/** What a call would do, as a person reads it before answering. */
export const previewSchema = z.object({
  /** A sentence: "Replace 3 lines in notes/plan.md". */
  title: z.string(),
  /** The hunks of a unified diff. */
  diff: z.string().optional(),
  /** Anything else that must be seen whole: a URL, a query, a corrected path. */
  detail: z.string().optional(),
});
export type Preview = z.infer<typeof previewSchema>;

/** The part of a result that is for the screen and not for the model. */
export const displaySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("image"), mimeType: z.string(), base64: z.string() }),
  z.object({ type: z.literal("link"), uri: z.string(), title: z.string() }),
  z.object({ type: z.literal("json"), value: z.unknown() }),
  z.object({
    type: z.literal("table"),
    columns: z.array(z.string()),
    rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
    totalRows: z.number(),
  }),
]);
export type Display = z.infer<typeof displaySchema>;

const itemBase = z.object({ id: z.string(), turn: z.string(), createdAt: z.number() });

export const attachmentSchema = z.discriminatedUnion("type", [
  /** A file inside a granted folder; it is read through the gate. */
  z.object({ type: z.literal("file"), path: z.string() }),
  z.object({ type: z.literal("resource"), server: z.string(), uri: z.string(), text: z.string() }),
]);
export type Attachment = z.infer<typeof attachmentSchema>;

export const userItemSchema = itemBase.extend({
  kind: z.literal("user"),
  text: z.string(),
  attachments: z.array(attachmentSchema),
});
export type UserItem = z.infer<typeof userItemSchema>;

/** One reply of the model. Its text is empty when it only made calls. */
export const stepItemSchema = itemBase.extend({
  kind: z.literal("step"),
  status: z.enum(["streaming", "complete", "interrupted"]),
  text: z.string(),
  thinking: z.string(),
  /** The output exactly as the model wrote it. */
  raw: z.string(),
  /** The own names of the tools in view. */
  offered: z.array(z.string()),
  /** Says what the context budget kept from the model, if anything. */
  leftOut: z.string().optional(),
  usage: usageSchema.optional(),
  contextSize: z.number().optional(),
  milliseconds: z.number().optional(),
});
export type StepItem = z.infer<typeof stepItemSchema>;

export const callItemSchema = itemBase.extend({
  kind: z.literal("call"),
  /** The step that made the call; null when the app looked something up, or the user tried a tool. */
  step: z.string().nullable(),
  tool: z.string(),
  server: z.string().nullable(),
  arguments: argumentsSchema,
  /** "interrupted": stopped or crashed before a result; if it was running, its outcome is unknown. */
  status: z.enum(["waiting", "running", "ok", "error", "denied", "interrupted"]),
  effect: z.enum(["read", "write", "send", "unknown"]).optional(),
  preview: previewSchema.optional(),
  /** Set once the tool has been started. */
  started: z.boolean().optional(),
  /** Set when the user changed the arguments before approving them. */
  edited: z.boolean().optional(),
  /** Stored whole; the model is given what fits its budget. */
  result: z.string(),
  display: z.array(displaySchema),
  /** For a call of several writes: a sentence for each that was made, also when a later one failed. */
  changes: z.array(z.string()).optional(),
  /** Set when a path was refused for lying outside every grant: the folder that the user could grant. */
  grantable: z.string().optional(),
  progress: z.string().optional(),
  milliseconds: z.number().optional(),
});
export type CallItem = z.infer<typeof callItemSchema>;

/** Made by the app at the end of each turn: what really ran and what changed. */
export const recordItemSchema = itemBase.extend({
  kind: z.literal("record"),
  outcome: z.enum(["completed", "stopped", "failed", "interrupted"]),
  /** Why the turn did not complete, with the remedy if there is one. */
  reason: z.string().optional(),
  /** The model's calls that were started; the app's look-ups do not count. */
  callsRun: z.number(),
  /** A sentence for each file change, in the past tense. */
  changes: z.array(z.string()),
  /** The calls that may have changed something and cannot be undone. */
  irreversible: z.array(z.string()),
  undone: z.boolean(),
  /** The sum over the turn. Absent after a crash. */
  usage: usageSchema.optional(),
});
export type RecordItem = z.infer<typeof recordItemSchema>;

export const itemSchema = z.discriminatedUnion("kind", [
  userItemSchema,
  stepItemSchema,
  callItemSchema,
  recordItemSchema,
]);
export type Item = z.infer<typeof itemSchema>;
