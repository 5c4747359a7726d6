import { Hono } from "hono";
import { z } from "zod";
import type { ModelReply, ModelRequest } from "../agent/model.ts";
import { messageOf } from "../protocol/errors.ts";
import { jsonSchemaSchema, messagesSchema, optional, samplingShape, toolsSchema } from "./chatSchemas.ts";
import { readBody } from "./readBody.ts";
import type { FindModel } from "./startServer.ts";
import { streamReply } from "./streamReply.ts";

const namedSchema = z.object({ model: optional(z.string()) });
const chatSchema = namedSchema.extend({
  messages: optional(messagesSchema),
  tools: toolsSchema,
  format: optional(z.union([z.enum(["", "json"]), jsonSchemaSchema], 'Expected "json" or a JSON Schema.')),
  think: optional(z.union([z.boolean(), z.string()])),
  stream: optional(z.boolean()),
  options: optional(z.object({ ...samplingShape, num_predict: optional(z.number().int()) })),
});

export function ollamaRoutes(findModel: FindModel): Hono {
  const modified_at = new Date().toISOString();
  const details = { format: "gguf", family: "", families: [], parameter_size: "", quantization_level: "" };

  return new Hono()
    .get("/tags", (context) => {
      const { name } = findModel();
      return context.json({ models: [{ name, model: name, modified_at, size: 0, digest: "", details }] });
    })
    .post("/show", async (context) => {
      const model = findModel((await readBody(context.req, namedSchema)).model);
      const model_info = { "general.architecture": "deskhand", "deskhand.context_length": await model.contextSize() };
      return context.json({ modified_at, details, model_info, capabilities: ["completion", "tools"] });
    })
    .post("/chat", async (context) => {
      const body = await readBody(context.req, chatSchema);
      const model = findModel(body.model);
      const request = modelRequest(body);
      const { signal } = context.req.raw;
      const started = performance.now();
      const part = (message: object, fields: object = {}): object => ({
        model: body.model || model.name,
        created_at: new Date().toISOString(),
        message: { role: "assistant", content: "", ...message },
        done: false,
        ...fields,
      });
      const ending = ({ finish, usage }: ModelReply): object => ({
        done: true,
        done_reason: finish === "complete" ? "stop" : "length",
        total_duration: Math.round((performance.now() - started) * 1e6),
        prompt_eval_count: usage.promptTokens,
        eval_count: usage.generatedTokens,
      });

      // A chat without messages is how Ollama's clients ask for the model to be loaded.
      if (request.messages.length === 0) {
        await model.contextSize();
        return context.json(part({}, { done: true, done_reason: "load" }));
      }
      if (body.stream === false) {
        const reply = await model.generate(request, () => {}, signal);
        const message = { content: reply.text, thinking: reply.thinking || undefined, ...callFields(reply) };
        return context.json(part(message, ending(reply)));
      }
      const line = (data: object): string => `${JSON.stringify(data)}\n`;
      return streamReply(model, request, signal, {
        contentType: "application/x-ndjson",
        delta: ({ field, text }) => line(part(field === "text" ? { content: text } : { thinking: text })),
        end: (reply) => (reply.calls.length > 0 ? line(part(callFields(reply))) : "") + line(part({}, ending(reply))),
        failure: (error) => line({ error: messageOf(error) }),
      });
    });
}

function modelRequest({ messages = [], tools, format, think, options }: z.infer<typeof chatSchema>): ModelRequest {
  return {
    messages,
    tools,
    toolChoice: "auto",
    thinking: Boolean(think),
    responseSchema: format === "json" ? { type: "object" } : format || undefined,
    temperature: options?.temperature,
    topP: options?.top_p,
    seed: options?.seed,
    // Ollama writes "no limit" as a negative number.
    maxTokens: Math.max(0, options?.num_predict ?? 0) || undefined,
    stop: options?.stop,
  };
}

function callFields({ calls }: ModelReply): object {
  if (calls.length === 0) return {};
  return {
    tool_calls: calls.map(({ id, name, arguments: input }, index) => ({
      id,
      function: { index, name, arguments: input },
    })),
  };
}
