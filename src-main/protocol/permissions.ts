import { z } from "zod";
import { type Arguments, argumentsSchema, type Preview } from "./items.ts";

/** `path` is a real, absolute path. Of nested grants the innermost decides. */
export const grantSchema = z.object({ path: z.string(), writable: z.boolean() });
export type Grant = z.infer<typeof grantSchema>;

/** A question that the gate is waiting on. It is good once, for exactly these arguments. */
export type Approval = {
  id: string;
  conversation: string;
  /** The call item; null when the question is whether to send the conversation to a remote model. */
  call: string | null;
  tool: string;
  server: string | null;
  arguments: Arguments;
  preview: Preview;
  /** Why this asks, or asks again: "The file changed while you were reading." */
  reason: string;
  undoable: boolean;
};

export const answerSchema = z.discriminatedUnion("decision", [
  z.object({ decision: z.literal("approve") }),
  z.object({ decision: z.literal("deny"), note: z.string().optional() }),
  z.object({ decision: z.literal("edit"), arguments: argumentsSchema }),
]);
export type Answer = z.infer<typeof answerSchema>;

export type AnsweredApproval = {
  conversation: string;
  tool: string;
  server: string | null;
  title: string;
  decision: Answer["decision"];
  note?: string;
  answeredAt: number;
};

/** With any conflict nothing is reverted, unless the user asks for it with `force`. */
export type UndoOutcome = { reverted: string[]; conflicts: string[] };
