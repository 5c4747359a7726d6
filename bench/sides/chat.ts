import OpenAI from "openai";
import type { ToolSpec } from "../../src-main/agent/model.ts";
import { jsonOrNull } from "../../src-main/protocol/jsonOrNull.ts";
import type { Outcome } from "../cases.ts";

export type ChatRequest = { messages: OpenAI.ChatCompletionMessageParam[]; tools: ToolSpec[]; maxTokens?: number };

/** The same for both sides: greedy, without thinking. */
export const chatSettings = { temperature: 0, max_tokens: 512, chat_template_kwargs: { enable_thinking: false } };

/** One streamed completion. An error that the server reports is an outcome; a lost connection is thrown. */
export async function chat(client: OpenAI, { messages, tools, maxTokens }: ChatRequest): Promise<Outcome> {
  const started = performance.now();
  const usage = { promptTokens: 0, evaluatedTokens: 0, generatedTokens: 0 };
  const outcome: Outcome = { text: "", calls: [], usage, milliseconds: 0 };
  const written: { name: string; json: string }[] = [];
  try {
    const stream = await client.chat.completions.create({
      model: "model",
      messages,
      ...(tools.length > 0 && {
        tools: tools.map(({ name, description, parameters }) => ({
          type: "function",
          function: { name, description, parameters },
        })),
        parallel_tool_calls: true,
      }),
      ...chatSettings,
      ...(maxTokens && { max_tokens: maxTokens }),
      stream: true,
      stream_options: { include_usage: true },
    });
    for await (const chunk of stream) {
      const delta = chunk.choices[0]?.delta;
      if (delta?.content || delta?.tool_calls) outcome.firstTokenMilliseconds ??= performance.now() - started;
      outcome.text += delta?.content ?? "";
      for (const { index, function: part } of delta?.tool_calls ?? []) {
        const { name = "", json = "" } = written[index] ?? {};
        written[index] = { name: name + (part?.name ?? ""), json: json + (part?.arguments ?? "") };
      }
      if (!chunk.usage) continue;
      usage.promptTokens = chunk.usage.prompt_tokens;
      usage.evaluatedTokens = usage.promptTokens - (chunk.usage.prompt_tokens_details?.cached_tokens ?? 0);
      usage.generatedTokens = chunk.usage.completion_tokens;
    }
  } catch (error) {
    if (!(error instanceof OpenAI.APIError) || error instanceof OpenAI.APIConnectionError) throw error;
    outcome.error = error.message;
  }
  outcome.calls = written.map(({ name, json }) => ({ tool: name, arguments: jsonOrNull(json || "{}") }));
  return { ...outcome, milliseconds: performance.now() - started };
}
