import { messageOf } from "../protocol/errors.ts";
import type { Item } from "../protocol/items.ts";
import type { Workstation } from "../workstation/openWorkstation.ts";
import type { Prompt } from "./frontEnd.ts";
import { resolveToolChoice } from "./resolveToolChoice.ts";
import type { RunOptions } from "./run.ts";
import { summarizeTurn, type TurnSummary } from "./summarizeTurn.ts";

/** Never rejects: a turn that cannot start is a failed one. */
export async function runTurn(
  { invoke, subscribe }: Workstation,
  request: Prompt,
  { thinking }: RunOptions,
): Promise<TurnSummary> {
  const start = performance.now();
  const elapsed = (): number => Math.round(performance.now() - start);
  const ended = Promise.withResolvers<void>();
  const items = new Map<string, Item>();
  let { conversation } = request;
  let turn: string | undefined;
  let firstOutputMilliseconds: number | undefined;
  let failure: string | undefined;
  const unsubscribe = subscribe((event) => {
    if (event.type === "turn.started") turn = event.turn;
    if (event.type === "item.saved" && event.item.turn === turn) items.set(event.item.id, event.item);
    const isCall = event.type === "item.saved" && event.item.kind === "call" && event.item.step !== null;
    if (turn && (isCall || event.type === "item.delta")) firstOutputMilliseconds ??= elapsed();
    if (event.type === "turn.ended" && event.turn === turn) ended.resolve();
  });
  try {
    const toolChoice = await resolveToolChoice(invoke, request.toolChoice, conversation);
    conversation ??= (await invoke("conversations.create", {})).id;
    await invoke("turns.start", { conversation, text: request.text, toolChoice, thinking });
    await ended.promise;
  } catch (error) {
    failure = messageOf(error);
  }
  unsubscribe();
  return summarizeTurn(
    conversation ?? null,
    [...items.values()],
    { totalMilliseconds: elapsed(), firstOutputMilliseconds },
    failure,
  );
}
