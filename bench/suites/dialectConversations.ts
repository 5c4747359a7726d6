import type { Message, ModelCall, ModelRequest, ToolSpec } from "../../src-main/agent/model.ts";

export type Conversation = Pick<ModelRequest, "messages" | "tools" | "thinking"> & {
  /** The same messages, for a template that takes one call in each. */
  oneByOne?: Message[];
};

const tools: ToolSpec[] = [
  {
    name: "save",
    description: 'Keeps a "text" <safe> & 完整',
    parameters: {
      type: "object",
      properties: {
        content: { type: "string", description: "The user's text" },
        count: { type: "integer", description: "How many copies" },
        force: { type: "boolean", description: "Whether to replace" },
        tags: { type: "array", description: "Labels", items: { type: "string" } },
        limit: { anyOf: [{ type: "number" }, { type: "null" }], description: "At most" },
        extra: { type: "object", additionalProperties: {}, default: {} },
        mode: { type: "string", description: "How", enum: ["fast", "safe"] },
      },
      required: ["content"],
    },
  },
  { name: "save_all", description: "Keeps everything", parameters: { type: "object", properties: {}, required: [] } },
];
const save: ModelCall = {
  id: "call00001",
  name: "save",
  arguments: { content: 'It\'s "天气" & <b>\nC:\\a', count: 2, force: true, tags: ["a", "b"], limit: null },
};
const saveAll: ModelCall = { id: "call00002", name: "save_all", arguments: {} };
const opening: Message[] = [
  { role: "system", text: "Be brief." },
  { role: "user", text: "Go on." },
];

function exchange(calls: ModelCall[], thinking?: string): Message[] {
  const results = calls.map(
    ({ id, name }): Message => ({ role: "tool", callId: id, name, text: `"${name}" is\ndone.` }),
  );
  return [{ role: "assistant", text: "", calls, thinking }, ...results];
}

const nextTurn: Message[] = [
  { role: "assistant", text: "Kept.", calls: [] },
  { role: "user", text: "Thanks." },
];

/** What `checkDialects` renders in each template. */
export const conversations: Record<string, Conversation> = {
  "No tools": { messages: opening, tools: [] },
  Tools: { messages: opening, tools },
  "A call": { messages: [...opening, ...exchange([save])], tools },
  "Parallel calls": {
    messages: [...opening, ...exchange([save, saveAll])],
    oneByOne: [...opening, ...exchange([save]), ...exchange([saveAll])],
    tools,
  },
  "Next turn": { messages: [...opening, ...exchange([save]), ...nextTurn], tools },
  Thinking: { messages: opening, tools, thinking: true },
  "Thought and call": { messages: [...opening, ...exchange([save], "It needs saving.")], tools, thinking: true },
};
