import { doneWord } from "../agent/contextBudget.ts";
import type { Ask } from "../agent/loop.ts";
import { type Delta, PromptTooLongError } from "../agent/model.ts";
import type { Turn } from "../agent/turn.ts";
import type { Item } from "../protocol/items.ts";
import type { Composer } from "./createComposer.ts";

/** Whether the model's last step changed files and nothing else, so that it may have nothing left to say. */
function onlyWrote(items: readonly Item[]): boolean {
  const last = items.findLast((item) => item.kind === "user" || (item.kind === "step" && item.status === "complete"));
  const calls = items.filter((item) => item.kind === "call").filter(({ step }) => step === last?.id);
  return calls.length > 0 && calls.every(({ status, effect }) => status === "ok" && effect === "write");
}

export function createAsker(turn: Turn, composer: Composer): Ask {
  return async (toolChoice, onDelta) => {
    const mayBeDone = turn.model.prepare !== undefined && onlyWrote(turn.transcript.items());
    let held = mayBeDone ? "" : undefined;
    const relay = (delta: Delta): void => {
      if (held === undefined || delta.field !== "text") return onDelta(delta);
      held += delta.text;
      if (doneWord.startsWith(held.trim())) return;
      onDelta({ field: "text", text: held });
      held = undefined;
    };
    for (let squeeze = 1; ; squeeze *= 0.7) {
      const { request, offered, leftOut, contextSize } = await composer.compose(toolChoice, squeeze);
      try {
        const reply = await turn.model.generate(
          { ...request, thinking: turn.thinking, expected: mayBeDone ? doneWord : undefined },
          relay,
          turn.signal,
        );
        const calls = reply.calls.map((call) =>
          composer.toProposed(
            call,
            request.tools.map(({ name }) => name),
          ),
        );
        return { ...reply, text: held === undefined ? reply.text : "", calls, offered, leftOut, contextSize };
      } catch (error) {
        if (!(error instanceof PromptTooLongError) || squeeze < 0.4) throw error;
      }
    }
  };
}
