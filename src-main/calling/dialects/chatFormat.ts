import { Template } from "@huggingface/jinja";
import type { Message, ModelRequest, ToolSpec } from "../../agent/model.ts";
import type { Dialect } from "./dialect.ts";
import { gemma4 } from "./gemma4.ts";
import { jsonInTags } from "./jsonInTags.ts";
import { llama3 } from "./llama3.ts";
import { miniCpm5 } from "./miniCpm5.ts";
import { withPassingToolsLate } from "./passingTools.ts";
import { plainJson } from "./plainJson.ts";
import { qwen35 } from "./qwen35.ts";
import { smolLm2 } from "./smolLm2.ts";
import { smolLm3 } from "./smolLm3.ts";

const dialects = [smolLm3, smolLm2, qwen35, miniCpm5, gemma4, llama3, jsonInTags];

export type ChatFormat = {
  dialect: Dialect;
  canThink: boolean;
  /** The prompt, up to where the model's reply begins. */
  render(
    request: Pick<ModelRequest, "messages" | "tools" | "thinking" | "fixedMessages" | "passingTools"> &
      Partial<Pick<ModelRequest, "toolChoice" | "responseSchema">>,
  ): string;
};

type SpecialTokens = { bos_token: string; eos_token: string };

/** Pairs a chat template with its dialect. A template that would lose tools, calls or results gets the plain one. */
export function chatFormat(source: string, specialTokens: SpecialTokens): ChatFormat {
  const native = dialects.find((dialect) => dialect.speaks(source));
  const format = native && formatWith(native, source, specialTokens);
  const call = { id: "probe0001", name: "probe", arguments: { key: "PROBE-CALL" } };
  const exchange: Message[] = [
    { role: "user", text: "?" },
    { role: "assistant", text: "", calls: [call] },
    { role: "tool", callId: call.id, name: call.name, text: "PROBE-RESULT" },
  ];
  const parameters = { type: "object", properties: { key: { type: "string", description: "?" } }, required: ["key"] };
  const tool = { name: call.name, description: "PROBE-TOOL", parameters };
  const keepsAll =
    format && shows(() => format.render({ messages: exchange, tools: [tool] }), ["TOOL", "CALL", "RESULT"]);
  return keepsAll ? format : formatWith(plainJson, source, specialTokens);
}

function shows(render: () => string, probes: string[]): boolean {
  try {
    const prompt = render();
    return probes.every((probe) => prompt.includes(`PROBE-${probe}`));
  } catch {
    return false;
  }
}

function formatWith(dialect: Dialect, source: string, specialTokens: SpecialTokens): ChatFormat {
  const template = new Template(dialect.patchTemplate?.(source) ?? source);
  const fill = (messages: Message[], tools: ToolSpec[], thinking: boolean): string =>
    template.render({
      ...specialTokens,
      messages: messages.map(toTemplateMessage),
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
      add_generation_prompt: true,
      enable_thinking: thinking,
    });
  const probe: Message[] = [
    { role: "system", text: "PROBE-SYSTEM" },
    { role: "user", text: "?" },
  ];
  const takesSystem = shows(() => fill(probe, [], false), ["SYSTEM"]);
  return {
    dialect,
    canThink: dialect.thinking !== undefined && source.includes("enable_thinking"),
    render(request) {
      const { thinking = false, fixedMessages = 0, toolChoice, responseSchema } = request;
      const { messages, tools } = withPassingToolsLate(request);

      const mustAnswer = toolChoice === "none" && tools.length > 0;
      const demonstrated = messages
        .slice(0, fixedMessages)
        .flatMap((message) => (message.role === "assistant" ? message.calls.map(({ name }) => name) : []));
      let prepared = withOneSystemMessage(messages);
      if (dialect.inline)
        prepared = dialect.inline(prepared, { tools, demonstrated, mustAnswer, isKept: fixedMessages > 0 });
      if (dialect.oneCallPerMessage) prepared = splitCalls(prepared);
      if (!takesSystem) prepared = foldSystemMessage(prepared);
      const prompt = fill(prepared, dialect.inline ? [] : tools, thinking);
      const cue = mustAnswer && !responseSchema ? (dialect.answerCue ?? "") : "";
      return (dialect.keepPrefix?.(prompt, thinking) ?? prompt) + cue;
    },
  };
}

function toTemplateMessage(message: Message): Record<string, unknown> {
  const { role, text: content } = message;
  if (message.role === "tool") return { role, content, name: message.name, tool_call_id: message.callId };
  if (message.role !== "assistant") return { role, content };
  const calls = message.calls.map(({ id, name, arguments: input }) => ({
    id,
    type: "function",
    function: { name, arguments: input },
  }));
  return {
    role,
    content,
    ...(message.thinking && { reasoning_content: message.thinking }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** Most templates take a system message only in first place. */
function withOneSystemMessage(messages: Message[]): Message[] {
  const text = messages.flatMap((message) => (message.role === "system" ? message.text : [])).join("\n\n");
  const rest = messages.filter((message) => message.role !== "system");
  return text ? [{ role: "system", text }, ...rest] : rest;
}

function foldSystemMessage(messages: Message[]): Message[] {
  const [first, second, ...rest] = messages;
  return first?.role === "system" && second
    ? [{ ...second, text: `${first.text}\n\n${second.text}` }, ...rest]
    : messages;
}

function splitCalls(messages: Message[]): Message[] {
  return messages.flatMap((message, index): Message[] => {
    if (message.role === "tool") return [];
    if (message.role !== "assistant" || message.calls.length === 0) return [message];
    const results = messages.slice(index + 1, index + 1 + message.calls.length);
    return message.calls.flatMap((call) => [
      { ...message, calls: [call] },
      ...results.filter((result) => result.role === "tool" && result.callId === call.id),
    ]);
  });
}
