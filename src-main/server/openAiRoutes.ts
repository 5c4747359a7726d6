import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import type { Model, ModelCall, ModelReply } from "../agent/model.ts";
import type { Usage } from "../protocol/items.ts";
import { errorBody } from "./ApiError.ts";
import { openAiRequestSchema } from "./openAiRequestSchema.ts";
import { readBody } from "./readBody.ts";
import type { FindModel } from "./startServer.ts";
import { type StreamFormat, streamReply } from "./streamReply.ts";

export function openAiRoutes(findModel: FindModel): Hono {
  const created = unixTime();
  const describe = async (model: Model): Promise<object> => ({
    id: model.name,
    object: "model",
    created,
    owned_by: "deskhand",
    context_length: await model.contextSize(),
  });

  return new Hono()
    .get("/models", async (context) => context.json({ object: "list", data: [await describe(findModel())] }))
    .get("/models/:name{.+}", async (context) => context.json(await describe(findModel(context.req.param("name")))))
    .post("/chat/completions", async (context) => {
      const { name, stream, streamUsage, request } = await readBody(context.req, openAiRequestSchema);
      const model = findModel(name);
      const { signal } = context.req.raw;
      const head = { id: `chatcmpl-${randomUUID()}`, created: unixTime(), model: name || model.name };
      if (stream) return streamReply(model, request, signal, eventFormat(head, streamUsage));

      const reply = await model.generate(request, () => {}, signal);
      const called = reply.calls.length > 0;
      const message = {
        role: "assistant",
        content: reply.text || (called ? null : ""),
        refusal: null,
        reasoning_content: reply.thinking || undefined,
        tool_calls: called ? reply.calls.map(wireCall) : undefined,
      };
      return context.json({
        ...head,
        object: "chat.completion",
        choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(reply) }],
        usage: wireUsage(reply.usage),
      });
    });
}

function eventFormat(head: object, withUsage: boolean | undefined): StreamFormat {
  const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
  const chunk = (fields: object): string => event({ ...head, object: "chat.completion.chunk", ...fields });
  let role: string | undefined = "assistant";
  const choice = (delta: object, finish_reason: string | null = null): string => {
    const text = chunk({ choices: [{ index: 0, delta: { role, ...delta }, logprobs: null, finish_reason }] });
    role = undefined;
    return text;
  };
  return {
    contentType: "text/event-stream",
    delta: ({ field, text }) => choice(field === "text" ? { content: text } : { reasoning_content: text }),
    end: (reply) =>
      [
        ...reply.calls.map((call, index) => choice({ tool_calls: [{ index, ...wireCall(call) }] })),
        choice({}, finishReason(reply)),
        withUsage ? chunk({ choices: [], usage: wireUsage(reply.usage) }) : "",
        "data: [DONE]\n\n",
      ].join(""),
    failure: (error) => event(errorBody(error).body),
  };
}

function wireCall({ id, name, arguments: input }: ModelCall): object {
  return { id, type: "function", function: { name, arguments: JSON.stringify(input) } };
}

function finishReason({ finish, calls }: ModelReply): string {
  if (finish !== "complete") return "length";
  return calls.length > 0 ? "tool_calls" : "stop";
}

function wireUsage({ promptTokens, evaluatedTokens, generatedTokens }: Usage): object {
  return {
    prompt_tokens: promptTokens,
    completion_tokens: generatedTokens,
    total_tokens: promptTokens + generatedTokens,
    prompt_tokens_details: { cached_tokens: Math.max(0, promptTokens - evaluatedTokens) },
  };
}

function unixTime(): number {
  return Math.floor(Date.now() / 1000);
}
