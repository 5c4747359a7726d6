import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Message, ToolSpec } from "../agent/model.ts";
import { argumentsSchema } from "../protocol/items.ts";
import { ApiError } from "./ApiError.ts";

/** Clients send null for a field that they leave unset. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

export const jsonSchemaSchema = z.record(z.string(), z.unknown());
const stopSchema = optional(z.union([z.string().transform((stop) => [stop]), z.array(z.string())]));
export const samplingShape = {
  temperature: optional(z.number().min(0).max(2)),
  top_p: optional(z.number().min(0).max(1)),
  seed: optional(z.number()),
  stop: stopSchema.transform((stops) => stops?.filter(Boolean)),
};

const toolSchema = z
  .object({
    type: optional(z.literal("function")),
    function: z.object({
      name: z.string().min(1),
      description: optional(z.string()),
      parameters: optional(jsonSchemaSchema),
    }),
  })
  .transform(
    ({ function: { name, description = "", parameters = { type: "object", properties: {} } } }): ToolSpec => ({
      name,
      description,
      parameters,
    }),
  );

export const toolsSchema = optional(z.array(toolSchema).max(2000))
  .transform((tools) => tools ?? [])
  .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, "Two tools have the same name.");

const textOnly = "This server takes text only.";
const partsSchema = z
  .array(z.object({ text: z.string() }))
  .transform((parts) => parts.map(({ text }) => text).join("\n"));

const encodedArgumentsSchema = z.preprocess((input, context) => {
  try {
    return typeof input === "string" ? JSON.parse(input || "{}") : input;
  } catch {
    context.addIssue("Expected a JSON object.");
  }
}, optional(argumentsSchema));

/** OpenAI's and Ollama's messages differ only in which fields they use, so one schema reads both. */
const messageSchema = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: optional(z.union([z.string(), partsSchema], textOnly)),
  images: optional(z.array(z.unknown()).max(0, textOnly)),
  thinking: optional(z.string()),
  reasoning_content: optional(z.string()),
  tool_calls: optional(
    z.array(
      z.object({
        id: optional(z.string()),
        function: z.object({ name: z.string(), arguments: encodedArgumentsSchema }),
      }),
    ),
  ),
  tool_call_id: optional(z.string()),
  tool_name: optional(z.string()),
});

export const messagesSchema = z.array(messageSchema).transform((messages): Message[] => {
  let unanswered: { id: string; name: string }[] = [];
  return messages.map((message, index): Message => {
    const { role, content: text = "", tool_call_id: id, tool_name: name } = message;
    if (role === "assistant") {
      const calls = (message.tool_calls ?? []).map((call) => ({
        id: call.id || randomUUID(),
        name: call.function.name,
        arguments: call.function.arguments ?? {},
      }));
      unanswered = [...calls];
      return { role, text, thinking: message.reasoning_content ?? message.thinking, calls };
    }
    if (role !== "tool") return { role: role === "user" ? role : "system", text };
    // Ollama's results carry a name at most, and are matched in order.
    const at = unanswered.findIndex((call) => (id ? call.id === id : !name || call.name === name));
    const [call] = at < 0 ? [] : unanswered.splice(at, 1);
    if (call) return { role, text, callId: call.id, name: call.name };
    if (!id) return { role, text, callId: randomUUID(), name: name ?? "tool" };
    const field = `messages[${index}].tool_call_id`;
    throw new ApiError(400, `${field}: It answers no call of the assistant message before it.`, null, field);
  });
});
