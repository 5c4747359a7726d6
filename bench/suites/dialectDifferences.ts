import type { Dialect } from "../../src-main/calling/dialects/dialect.ts";
import { smolLm3, smolLm3Template } from "../../src-main/calling/dialects/smolLm3.ts";
import type { Conversation } from "./dialectConversations.ts";

/** All the ways in which Deskhand's prompt may differ from llama-server's. */
export const deliberate = {
  inline: "The template has no place for tools or calls, so both sides get the plain messages that Deskhand makes.",
  replaced: "The published template loses calls, so both sides get the one that Deskhand uses in its place.",
  split: "The template refuses parallel calls, so llama-server is given them one by one, as Deskhand writes them.",
  thought: "Earlier replies keep their empty thought, so that the prompt only grows.",
  date: "The template's default date stays, so that saved prompts outlive midnight.",
  list: "A list is shown as JSON. llama-server runs its items together.",
  null: "Null is shown as Python prints it. llama-server leaves it blank.",
  system: "A blank line, not a line break, follows a system message that is put into the first request.",
};

type Reason = keyof typeof deliberate;
type Mask = { reason: Reason; dialects: string[]; hide(prompt: string): string };

const masks: Mask[] = [
  {
    reason: "thought",
    dialects: ["JSON in tags", "Qwen3.5", "MiniCPM5"],
    // The reply that is about to be written has no end yet, and must be the same.
    hide: (prompt) => prompt.replace(/(?<=<\|im_start\|>assistant\n)<think>\n\n<\/think>\n\n(?=.*<\|im_end\|>)/gs, ""),
  },
  { reason: "date", dialects: ["Llama 3"], hide: (prompt) => prompt.replace(/(?<=Today Date: )\d\d \w+ \d{4}/, "") },
  { reason: "list", dialects: ["MiniCPM5"], hide: (prompt) => prompt.replace('"tags">["a", "b"]<', '"tags">ab<') },
  { reason: "null", dialects: ["MiniCPM5"], hide: (prompt) => prompt.replace('"limit">None<', '"limit"><') },
  { reason: "system", dialects: ["plain JSON"], hide: (prompt) => prompt.replace("\n\nGo on.", "\nGo on.") },
];

export function peerTemplate(published: string): string {
  return smolLm3.speaks(published) ? smolLm3Template : published;
}

/** The conversation in a form that the template can take. */
export function forPeer(dialect: Dialect, conversation: Conversation): Conversation & { reasons: Reason[] } {
  const { messages, tools, oneByOne } = conversation;
  if (dialect.inline && tools.length > 0) {
    const plain = dialect.inline(messages, { tools, demonstrated: [], mustAnswer: false, isKept: false });
    return { ...conversation, messages: plain, tools: [], reasons: ["inline"] };
  }
  if (dialect.oneCallPerMessage && oneByOne) return { ...conversation, messages: oneByOne, reasons: ["split"] };
  return { ...conversation, reasons: dialect === smolLm3 ? ["replaced"] : [] };
}

/** The reasons that it takes to make the prompts equal, or nothing if they differ in any other way. */
export function explainDifference({ name }: Dialect, ours: string, theirs: string): Reason[] | undefined {
  const allowed = masks.filter(({ dialects }) => dialects.includes(name));
  const masked = (prompt: string, some: Mask[]): string => some.reduce((text, { hide }) => hide(text), prompt);
  const areEqual = (some: Mask[]): boolean => masked(ours, some) === masked(theirs, some);
  if (!areEqual(allowed)) return undefined;
  return allowed.filter((_, at) => !areEqual(allowed.toSpliced(at, 1))).map(({ reason }) => reason);
}
