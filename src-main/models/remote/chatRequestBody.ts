import { type Message, type ModelRequest, RequestError } from "../../agent/model.ts";
import type { ServerKind } from "./discoverServer.ts";

/** Fields outside OpenAI's API go only to servers known to take them: others refuse the whole request. */
export function chatRequestBody(model: string, request: ModelRequest, kind: ServerKind): object {
  const { responseSchema, thinking } = request;
  return {
    model,
    messages: request.messages.map(wireMessage),
    ...toolFields(request, kind),
    response_format: responseSchema && { type: "json_schema", json_schema: { name: "answer", schema: responseSchema } },
    temperature: request.temperature ?? 0,
    top_p: request.topP,
    seed: request.seed,
    max_tokens: request.maxTokens,
    stop: request.stop,
    ...((kind === "llama-server" || kind === "vllm") && { chat_template_kwargs: { enable_thinking: thinking } }),
    ...(kind === "ollama" && thinking === false && { reasoning_effort: "none" }),
    stream: true,
    stream_options: { include_usage: true },
  };
}

/** Ollama ignores `tool_choice` and llama-server a name in it, so tools that may not be called are also left out. */
function toolFields({ tools, toolChoice, parallelCalls }: ModelRequest, kind: ServerKind): object {
  const pinned = typeof toolChoice === "object" ? toolChoice.name : undefined;
  const callable = tools.filter(({ name }) => pinned === undefined || name === pinned);
  if (pinned !== undefined && callable.length === 0) throw new RequestError(`There is no tool named ${pinned}.`);
  if (toolChoice === "none" || callable.length === 0) return {};
  const byName = kind === "llama-server" ? "required" : { type: "function", function: { name: pinned } };
  return {
    tools: callable.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
    tool_choice: pinned === undefined ? toolChoice : byName,
    parallel_tool_calls: parallelCalls ?? (kind === "llama-server" || undefined),
  };
}

function wireMessage(message: Message): object {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  if (message.role !== "assistant" || message.calls.length === 0) return { role: message.role, content: message.text };
  return {
    role: "assistant",
    content: message.text,
    tool_calls: message.calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.arguments) },
    })),
  };
}
