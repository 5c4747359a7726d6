import { z } from "zod";

const text = z.string().nullish();
const count = z.number().nullish();

const fragmentSchema = z.object({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
});
export type CallFragment = z.infer<typeof fragmentSchema>;

const deltaSchema = z
  .object({ content: text, reasoning_content: text, reasoning: text, tool_calls: z.array(fragmentSchema).nullish() })
  .nullish();

/** One event of a streamed chat completion, or a whole one from a server that does not stream. */
export const chunkSchema = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: deltaSchema, message: deltaSchema, finish_reason: text })).nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

/** `done` stands for the stream's closing event. */
export type Chunk = z.infer<typeof chunkSchema> & { done?: boolean };
