import { type Delta, joinReplies, type ModelCall, type ModelReply, type ModelRequest } from "../agent/model.ts";

type Means = {
  generate(request: ModelRequest, onDelta: (delta: Delta) => void): Promise<ModelReply>;
  /** What a call of the calculator would give; nothing if it would fail. */
  resultOf(call: ModelCall): Promise<string | undefined>;
};

export const calculator = "calculate";
/** A longer answer is prose, whose numbers are seldom sums. */
const maxAnswerCharacters = 240;
const maxCalculationTokens = 96;
const numerals = /\d+(?:,\d{3})*(?:\.\d+)?/g;

const amountOf = (numeral: string): number => Number(numeral.replaceAll(",", ""));
const amountsIn = (text: string): number[] => (text.match(numerals) ?? []).map(amountOf);

/**
 * A small model does sums in its head, and wrongly. So a short answer is held back from its first number that the model
 * was not shown, and the model is asked for the calculation. If that gives another number, the call replaces the answer.
 */
export async function withSumsChecked(
  request: ModelRequest,
  onDelta: (delta: Delta) => void,
  { generate, resultOf }: Means,
): Promise<ModelReply> {
  if (!mayCalculate(request)) return generate(request, onDelta);
  const shown = shownAmounts(request);
  if (shown.size < 2) return generate(request, onDelta);
  let text = "";
  let sent = 0;
  const sendUpTo = (end: number): void => {
    if (end > sent) onDelta({ field: "text", text: text.slice(sent, end) });
    sent = Math.max(sent, end);
  };
  const answer = await generate(request, (delta) => {
    if (delta.field !== "text") return onDelta(delta);
    text += delta.text;
    const unfinished = /\d[\d.,]*$/.exec(text.slice(-32))?.[0] ?? "";
    const settled = text.slice(0, text.length - unfinished.length);
    sendUpTo(firstNewNumeral(settled, shown)?.index ?? settled.length);
  });

  const claimed = answer.calls.length === 0 && answer.finish === "complete" && firstNewNumeral(text, shown)?.[0];
  if (!claimed) {
    sendUpTo(text.length);
    return answer;
  }
  const pinned = { toolChoice: { name: calculator }, parallelCalls: false, maxTokens: maxCalculationTokens };
  const check = await generate({ ...request, ...pinned }, () => {});
  const both = { ...joinReplies(answer, check), forks: [] };
  const [call] = check.calls;
  const result = call && isMadeOf(shown, call) ? await resultOf(call) : undefined;
  if (result === undefined || amountsIn(result).at(-1) === amountOf(claimed)) {
    sendUpTo(text.length);
    return { ...both, text, calls: [], finish: check.finish === "aborted" ? "aborted" : "complete" };
  }
  // What was streamed trails off, and is not kept.
  if (sent > 0) onDelta({ field: "text", text: "…" });
  return { ...both, text: "" };
}

function mayCalculate({ tools, toolChoice, thinking, messages }: ModelRequest): boolean {
  const last = messages.at(-1);
  const hasCalculated = last?.role === "tool" && last.name === calculator;
  return toolChoice === "auto" && !thinking && !hasCalculated && tools.some(({ name }) => name === calculator);
}

/** A comma may group a number's digits or part two numbers, so both readings count. */
function shownAmounts({ messages, fixedMessages }: ModelRequest): Set<number> {
  const texts = messages.slice(fixedMessages).flatMap(({ text }) => [text, text.replaceAll(",", " ")]);
  return new Set(texts.flatMap(amountsIn));
}

/** A single digit is most often a count or a place in a list. */
function firstNewNumeral(answer: string, shown: Set<number>): RegExpExecArray | undefined {
  if (answer.length > maxAnswerCharacters) return undefined;
  return answer.matchAll(numerals).find(([numeral]) => numeral.length > 1 && !shown.has(amountOf(numeral)));
}

/** Some operands may be common knowledge, such as the 60 minutes of an hour. */
function isMadeOf(shown: Set<number>, call: ModelCall): boolean {
  const operands = amountsIn(String(call.arguments.expression));
  return operands.length > 1 && operands.filter((amount) => shown.has(amount)).length >= operands.length / 2;
}
