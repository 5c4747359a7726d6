import type { Delta, ModelReply, ModelRequest } from "../../agent/model.ts";
import { addCallFragment, type StreamedCall } from "./addCallFragment.ts";
import type { Chunk } from "./chunkSchema.ts";
import { separateMarkup } from "./separateMarkup.ts";
import { cutOff, toModelCall } from "./toModelCall.ts";

export async function readReply(
  chunks: AsyncIterable<Chunk>,
  request: ModelRequest,
  onDelta: (delta: Delta) => void,
  signal: AbortSignal,
): Promise<Omit<ModelReply, "prompt">> {
  const written = { text: "", thinking: "" };
  const emit = (delta: Delta): void => {
    written[delta.field] += delta.text;
    if (delta.text) onDelta(delta);
  };
  const markup = separateMarkup(request.tools, emit);
  const streamed: StreamedCall[] = [];
  let content = "";
  let usage: Chunk["usage"];
  // A stream that never says that it is finished was cut off.
  let finish: ModelReply["finish"] | undefined;

  try {
    for await (const chunk of chunks) {
      const choice = chunk.choices?.[0];
      const delta = choice?.delta ?? choice?.message;
      emit({ field: "thinking", text: delta?.reasoning_content || delta?.reasoning || "" });
      content += delta?.content ?? "";
      markup.push(delta?.content ?? "");
      for (const fragment of delta?.tool_calls ?? []) addCallFragment(streamed, fragment);
      usage = chunk.usage ?? usage;
      if (choice?.finish_reason)
        finish = /length|filter|error|abort/.test(choice.finish_reason) ? "length" : "complete";
      if (chunk.done || choice?.message) finish ??= "complete";
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    finish = "aborted";
  }
  finish ??= "length";

  const printed = markup.end();
  // Some servers send a call both parsed and as text.
  const calls = streamed.length > 0 ? streamed.map(({ name, json }) => toModelCall(name, json)) : printed;
  for (const call of calls) {
    // Even arguments that parse may be a server's repair of a cut-off call.
    if (finish === "aborted" || (finish === "length" && call === calls.at(-1))) call.malformed = cutOff;
    if (request.toolChoice === "none") call.malformed = "No tool may be called now. Answer in words.";
  }
  const promptTokens = usage?.prompt_tokens ?? 0;
  return {
    ...written,
    calls: request.parallelCalls === false ? calls.slice(0, 1) : calls,
    finish,
    raw: [content, ...streamed.map(({ name, json }) => `${name}(${json})`)].filter(Boolean).join("\n"),
    usage: {
      promptTokens,
      evaluatedTokens: promptTokens - (usage?.prompt_tokens_details?.cached_tokens ?? 0),
      generatedTokens: usage?.completion_tokens ?? 0,
    },
  };
}
