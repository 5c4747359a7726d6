import type { CallItem, Item, StepItem, UserItem } from "../protocol/items.ts";
import { fileNames, moreRows, moreText, type Shown, withShown } from "./lookUpText.ts";
import type { Message, ModelCall } from "./model.ts";
import { wasRepeat } from "./repeats.ts";

export type Budget = {
  /** For the messages, by `estimateTokens`. */
  tokens: number;
  /** The most that one result may take. It must not change during a conversation, or the prompt would. */
  resultTokens: number;
  /** The call as the model wrote it. */
  asWritten(call: CallItem): Pick<ModelCall, "name" | "arguments">;
};

export type Fitted = { messages: Message[]; leftOut?: string; cutResults: boolean };

/** What the model says after writes when nothing remains. The turn's record is shown in its place. */
export const doneWord = "Done.";
/** What the model reads after a write that succeeded. It knows what it asked for, and every word takes time to read. */
export const okWord = "ok";

const lookUpTokens = 500;

/** Errs on the high side for English. The model's own count has the last word. */
export function estimateTokens(text: string): number {
  return Math.ceil((text.length + 2.5 * (text.match(/[^ -~\n]/g)?.length ?? 0)) / 3.3);
}

/** The start of `text`, ending at a line's end where one is near, and never inside a character. */
export function startOf(text: string, tokens: number): string {
  const sample = text.slice(0, tokens * 4);
  const length = Math.floor((sample.length * tokens) / Math.max(1, estimateTokens(sample)));
  if (length >= text.length) return text;
  const lineEnd = text.lastIndexOf("\n", length);
  return text.slice(0, lineEnd > length * 0.8 ? lineEnd : length).replace(/[\ud800-\udbff]$/, "");
}

/**
 * The conversation as the model is given it. The latest request and each call with its result are always kept. When
 * room runs out, earlier turns are shortened all at once, so that the prompt then only grows again for a long while.
 */
export function fitToBudget(items: readonly Item[], budget: Budget): Fitted {
  const turns = [...Map.groupBy(items, (item) => item.turn).values()];
  const numbers = new Map(items.filter((item) => item.kind === "call").map((call, index) => [call.id, index + 1]));
  const wasUndone = (turn?: Item[]): boolean => turn?.some((item) => item.kind === "record" && item.undone) ?? false;
  const write = (index: number, resultTokens: number): Fitted =>
    turnMessages(turns[index] ?? [], { ...budget, resultTokens }, numbers, wasUndone(turns[index - 1]));
  const whole = turns.map((_, index) => write(index, budget.resultTokens));
  const sizes = whole.map(({ messages }) => sizeOf(messages));

  const briefShare = budget.tokens * 0.15;
  let firstWhole = 0;
  let size = 0;
  for (const [index, turnSize] of sizes.entries()) {
    size += turnSize;
    if (size <= budget.tokens - (firstWhole > 0 ? briefShare : 0)) continue;
    while (size > budget.tokens * 0.4 && firstWhole < index) size -= sizes[firstWhole++] ?? 0;
  }
  const kept = whole.slice(firstWhole);
  for (let limit = budget.resultTokens; size > budget.tokens && limit > 20; ) {
    limit = Math.floor(limit / 2);
    kept[0] = write(turns.length - 1, limit);
    size = sizeOf(kept[0].messages);
  }
  const briefs: Message[] = [];
  for (const turn of turns.slice(0, firstWhole).reverse()) {
    const brief = briefOf(turn);
    if (sizeOf([...brief, ...briefs]) > Math.min(briefShare, budget.tokens - size)) break;
    briefs.unshift(...brief);
  }

  const cutResults = kept.some((turn) => turn.cutResults);
  const notes = [
    firstWhole > 0 && `Of ${firstWhole} earlier turns, ${briefs.length / 2} were shortened and the rest left out.`,
    cutResults && "Long results were shown in part.",
  ];
  return {
    messages: [...briefs, ...kept.flatMap(({ messages }) => messages)],
    cutResults,
    leftOut: notes.filter(Boolean).join(" ") || undefined,
  };
}

export function sizeOf(messages: Message[]): number {
  const textOf = (message: Message): string =>
    message.role === "assistant"
      ? message.text + (message.thinking ?? "") + JSON.stringify(message.calls)
      : message.text;
  return messages.reduce((sum, message) => sum + 8 + estimateTokens(textOf(message)), 0);
}

function turnMessages(turn: Item[], budget: Budget, numbers: Map<string, number>, afterUndo: boolean): Fitted {
  const request = turn.find((item): item is UserItem => item.kind === "user");
  const calls = Map.groupBy(
    turn.filter((item) => item.kind === "call"),
    (call) => call.step,
  );
  let cutResults = false;

  function resultOf(call: CallItem): string {
    if (call.status === "ok" && call.effect === "write" && !call.edited) return okWord;
    const start = startOf(call.result, budget.resultTokens);
    if (start === call.result) return call.edited ? `${start} (The user edited the arguments first.)` : start;
    cutResults = true;
    return `${start}\n[Cut off: ${call.result.length} characters in all. To search or page the rest, call read_result with result ${numbers.get(call.id)}.]`;
  }

  const shown: Shown[] = afterUndo ? [{ tag: "note", text: "The user undid your last changes." }] : [];
  shown.push(...shownWith(request, calls.get(null) ?? [], budget.resultTokens));
  const messages: Message[] = [{ role: "user", text: withShown(request?.text ?? "", shown) }];
  for (const step of turn.filter((item): item is StepItem => item.kind === "step" && item.status !== "streaming")) {
    const made = calls.get(step.id)?.filter((call) => !wasRepeat(call)) ?? [];
    if (calls.has(step.id) && made.length === 0) continue;
    const idOf = (call: CallItem): string => `call${String(numbers.get(call.id)).padStart(5, "0")}`;
    const text = step.text || (made.length > 0 ? "" : step.status === "complete" ? doneWord : "(Interrupted.)");
    messages.push({
      role: "assistant",
      text,
      thinking: step.thinking || undefined,
      calls: made.map((call) => ({ id: idOf(call), ...budget.asWritten(call) })),
    });
    for (const call of made)
      messages.push({
        role: "tool",
        callId: idOf(call),
        name: budget.asWritten(call).name,
        text: resultOf(call),
        failed: call.status === "error",
      });
  }
  // Many templates insist that the model has answered before the user speaks again.
  if (turn.at(-1)?.kind === "record" && messages.at(-1)?.role !== "assistant")
    messages.push({ role: "assistant", text: "(Interrupted.)", calls: [] });
  return { messages, cutResults };
}

/** What the user attached and what the app looked up, each in part if it is long. */
function shownWith(request: UserItem | undefined, lookUps: CallItem[], resultTokens: number): Shown[] {
  const attached = request?.attachments ?? [];
  const partOf = (text: string): string => {
    const start = startOf(text, Math.min(attached.length > 0 ? resultTokens : lookUpTokens, resultTokens));
    return start === text ? text : `${start}\n${moreText}`;
  };
  const read = lookUps.filter(({ tool }) => tool === "read_file").map((call) => String(call.arguments.path));
  const named = request?.text.slice(0, 4000).toLowerCase().match(fileNames) ?? [];
  return [
    ...attached.flatMap((one): Shown[] =>
      one.type === "resource" ? [{ tag: "file", path: one.uri, text: partOf(one.text) }] : [],
    ),
    ...lookUps.flatMap(({ tool, arguments: input, result, status }): Shown | Shown[] => {
      const path = String(input.path);
      // Beside files, a folder is most often where they go, and a small model mistakes its contents for them.
      if (tool === "list_folder") {
        const lacksNamed = attached.length === 0 && named.some((name) => !result.toLowerCase().includes(name));
        const isDestination = lacksNamed || read.some((file) => !file.startsWith(`${path}/`));
        const folder: Shown = { tag: "folder", path: `${path}/`, text: isDestination ? undefined : partOf(result) };
        // Shown only the folder, a model makes up what the missing file says.
        const isAlone = lacksNamed && lookUps.length === 1;
        return isAlone ? [folder, { tag: "note", text: "The file does not exist yet." }] : folder;
      }
      if (tool === "search_files") return { tag: "search", path, text: partOf(result) };
      if (tool === "query_table") return status === "ok" && result ? { tag: "note", text: partOf(result) } : [];
      // A model that sees all the rows adds them up itself, and wrongly.
      const rows = /\.[ct]sv$/i.test(path) ? result.split("\n") : [];
      const isRaw = rows.length > 12 && !result.includes("query_table");
      return { tag: "file", path, text: isRaw ? `${rows.slice(0, 4).join("\n")}\n${moreRows}` : partOf(result) };
    }),
  ];
}

function briefOf(turn: Item[]): Message[] {
  const said = turn.flatMap((item) => (item.kind === "step" ? item.text : item.kind === "record" ? item.changes : []));
  return [
    { role: "user", text: startOf(turn.find((item) => item.kind === "user")?.text ?? "", 100) },
    { role: "assistant", text: startOf(said.filter(Boolean).join(" "), 100) || doneWord, calls: [] },
  ];
}
