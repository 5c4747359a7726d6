import { z } from "zod";
import type { ModelRequest } from "../agent/model.ts";
import { jsonSchemaSchema, messagesSchema, optional, samplingShape, toolsSchema } from "./chatSchemas.ts";

const toolChoiceSchema = z.union(
  [
    z.enum(["auto", "required", "none"]),
    z.object({ function: z.object({ name: z.string() }) }).transform((choice) => choice.function),
  ],
  'Expected "auto", "required", "none" or {"type":"function","function":{"name":...}}.',
);

const responseFormatSchema = z
  .discriminatedUnion("type", [
    z.object({ type: z.literal("text") }),
    z.object({ type: z.literal("json_object"), schema: optional(jsonSchemaSchema) }),
    z.object({ type: z.literal("json_schema"), json_schema: z.object({ schema: optional(jsonSchemaSchema) }) }),
  ])
  .transform((format) => {
    if (format.type === "text") return undefined;
    return (format.type === "json_schema" ? format.json_schema : format).schema ?? { type: "object" };
  });

const tokenLimit = optional(z.number().int().positive());

export const openAiRequestSchema = z
  .object({
    model: optional(z.string()),
    messages: messagesSchema.refine((messages) => messages.length > 0, "There must be at least one message."),
    tools: toolsSchema,
    tool_choice: optional(toolChoiceSchema),
    parallel_tool_calls: optional(z.boolean()),
    response_format: optional(responseFormatSchema),
    ...samplingShape,
    max_tokens: tokenLimit,
    max_completion_tokens: tokenLimit,
    reasoning_effort: optional(z.string()),
    chat_template_kwargs: optional(z.object({ enable_thinking: optional(z.boolean()) })),
    stream: optional(z.boolean()),
    stream_options: optional(z.object({ include_usage: optional(z.boolean()) })),
    // Ignoring these would give a reply that looks right and is not what was asked for.
    n: optional(z.literal(1, "Only one choice is generated.")),
    logprobs: optional(z.literal(false, "Log probabilities are not available.")),
    functions: optional(z.never('Use "tools" instead.')),
  })
  .refine(
    ({ tools, tool_choice: choice }) =>
      typeof choice === "object" ? tools.some(({ name }) => name === choice.name) : choice !== "required" || tools[0],
    { path: ["tool_choice"], error: 'It asks for a tool that is not in "tools".' },
  )
  .transform((body) => ({
    name: body.model,
    stream: body.stream,
    streamUsage: body.stream_options?.include_usage,
    request: {
      messages: body.messages,
      tools: body.tools,
      toolChoice: body.tool_choice ?? "auto",
      parallelCalls: body.parallel_tool_calls,
      thinking: body.chat_template_kwargs?.enable_thinking ?? (body.reasoning_effort ?? "none") !== "none",
      responseSchema: body.response_format,
      temperature: body.temperature,
      topP: body.top_p,
      seed: body.seed,
      maxTokens: body.max_completion_tokens ?? body.max_tokens,
      stop: body.stop,
    } satisfies ModelRequest,
  }));
