import type { Message, ToolSpec } from "../../agent/model.ts";
import type { Arguments } from "../../protocol/items.ts";
import { choice, lazy, type Rule, sequence, value } from "../grammar/rules.ts";
import { type Shape, shapeOf } from "../shape.ts";

export type ParsedCall = { name: string; arguments: Arguments };

export type InlineSetting = {
  tools: ToolSpec[];
  /** The tools that have an example. */
  demonstrated: string[];
  mustAnswer: boolean;
  /** Whether the start of the prompt is evaluated once and kept, so that its length hardly matters. */
  isKept: boolean;
};

/** How one family of models is told about tools, and how it writes calls. */
export type Dialect = {
  name: string;
  speaks(template: string): boolean;
  /** Once the model has written this, `calls` constrains it. */
  opener: string;
  /** The opener counts only at the start of a reply, because it could also be part of an answer. */
  opensOnlyAtStart?: boolean;
  /** From the opener to the end of the reply. With a `min` of 0 it may allow a way to say "no call". */
  calls(tools: ToolSpec[], limits: { min: number; max: number }): Rule;
  thinking?: { open: string; close: string };
  /** For a template with no place for tools: puts tools, calls and results into plain messages. */
  inline?(messages: Message[], setting: InlineSetting): Message[];
  /**
   * For a model that answers a result by making the same call again: that counts as choosing no tool, and this text,
   * put at the start of its reply, gets an answer out of it.
   */
  answerCue?: string;
  /** A reply that is free to be an answer starts with a call only if the model gives that at least this probability. */
  callConfidence?: number;
  /** Given a short list, the model goes on with entries of its own making. */
  padsLists?: boolean;
  /** What to multiply the probability of the opener by, for a model that understates it. */
  callWeight?: number;
  /** The template takes one call in each message. */
  oneCallPerMessage?: boolean;
  /** Mends a template that cannot be used as it is. */
  patchTemplate?(template: string): string;
  /** Restores what the template drops from earlier replies, so that the prompt only grows. */
  keepPrefix?(prompt: string, thinking: boolean): string;
};

/** One call of any of the tools, built into a ParsedCall. `body` builds the arguments. */
export function callRule(tools: ToolSpec[], head: (name: string) => string, body: (shape: Shape) => Rule): Rule {
  const calls = tools.map(({ name, parameters }) => {
    const input = lazy(() => {
      const shape = shapeOf(parameters);
      return body(shape.type === "object" ? shape : { type: "object", properties: {} });
    });
    return value(sequence(head(name), input), (_, [parsed]) => ({ name, arguments: parsed }));
  });
  return choice(...calls);
}

export const thinkTags: Pick<Dialect, "thinking" | "keepPrefix"> = {
  thinking: { open: "<think>", close: "</think>" },
  keepPrefix(prompt, thinking) {
    const emptyThought = "<think>\n\n</think>\n\n";
    if (thinking || !prompt.endsWith(emptyThought)) return prompt;
    return prompt.replace(/<\|im_start\|>assistant\n(?!<think>)/g, `$&${emptyThought}`);
  },
};
