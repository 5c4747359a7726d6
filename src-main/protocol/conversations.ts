import { z } from "zod";

export const conversationSettingsSchema = z.object({
  title: z.string().max(200),
  /** The user's own instructions to the model. */
  instructions: z.string().max(20_000),
  /** Granted folders and MCP servers that are switched off here. */
  foldersOff: z.array(z.string()),
  serversOff: z.array(z.string()),
});
export type ConversationSettings = z.infer<typeof conversationSettingsSchema>;

export const conversationSchema = conversationSettingsSchema.extend({
  id: z.string(),
  updatedAt: z.number(),
  /** The conversation that this one was branched from by "edit and resend" or "retry". */
  branchOf: z.string().nullable(),
});
export type Conversation = z.infer<typeof conversationSchema>;

export type SearchHit = { conversation: Conversation; snippet: string };

export const toolChoiceSchema = z.union([z.enum(["auto", "required", "none"]), z.object({ name: z.string() })]);
export type ToolChoice = z.infer<typeof toolChoiceSchema>;
