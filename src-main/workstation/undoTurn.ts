import type { Handlers } from "../protocol/commands.ts";
import type { UndoOutcome } from "../protocol/permissions.ts";
import type { Parts } from "./parts.ts";

export async function undoTurn(
  { store, emit, engine }: Parts,
  { conversation, turn: named, force }: Parameters<Handlers["turns.undo"]>[0],
): Promise<UndoOutcome> {
  const { journal } = await engine();
  store.conversations.get(conversation);
  store.runningTurns.assertIdle(conversation);
  const record = store.items
    .all(conversation)
    .filter((item) => item.kind === "record")
    .findLast(({ turn, undone }) => turn === (named ?? turn) && !undone && journal.has(turn));
  if (!record) throw new Error(`This ${named ? "turn" : "conversation"} has no file changes left that can be undone.`);
  const outcome = await journal.undo(record.turn, { force });
  if (outcome.conflicts.length > 0) return outcome;
  const item = { ...record, undone: true };
  for (const holder of store.items.conversationsWith(record.turn)) {
    store.items.save(holder, item);
    emit({ type: "item.saved", conversation: holder, item });
  }
  return outcome;
}
