import { doneWord } from "../agent/contextBudget.ts";
import type { Ask } from "../agent/loop.ts";
import { type Delta, type Hints, PromptTooLongError } from "../agent/model.ts";
import { wasRepeat } from "../agent/repeats.ts";
import type { Turn } from "../agent/turn.ts";
import type { Item } from "../protocol/items.ts";
import { carefully } from "./carefully.ts";
import type { Composer } from "./createComposer.ts";
import { uses } from "./techniques.ts";

/** With the files already before it, a model that hesitates between calling and answering does better to answer. */
const callConfidence = 0.7;

/** `items` are the turn's own. */
function hintsFor(items: Item[], isWhole: boolean): Hints {
  const calls = items.filter((item) => item.kind === "call").filter((call) => !wasRepeat(call));
  const made = calls.filter(({ step }) => step !== null);
  const latest = made.filter(({ step }) => step === made.at(-1)?.step);
  const onlyWrote = latest.length > 0 && latest.every(({ status, effect }) => status === "ok" && effect === "write");
  const expected = onlyWrote ? doneWord : undefined;
  if (!uses("steering")) return { expected };
  return {
    expected,
    unwanted: expected ? undefined : doneWord,
    callConfidence: made.length === 0 && isWhole ? callConfidence : undefined,
    sources: [
      items.find((item) => item.kind === "user")?.text ?? "",
      calls.map((call) => `${call.arguments.path ?? ""}\n${call.result.slice(0, 8000)}`).join("\n"),
    ],
  };
}

export function createAsker(turn: Turn, composer: Composer): Ask {
  const fileTools = turn.tools.filter((tool) => tool.fileTool).map(({ name }) => name);
  const generate = carefully(turn.model, fileTools);
  return async (toolChoice, onDelta) => {
    const items = turn.transcript.items().filter((item) => item.turn === turn.id);
    for (let squeeze = 1; ; squeeze *= 0.7) {
      const { request, showsAll, offered, leftOut, contextSize } = await composer.compose(toolChoice, squeeze);
      const hints = hintsFor(items, showsAll);
      // A local model's "Done." is not shown: the turn's record says more.
      let held = hints.expected && turn.model.prepare ? "" : undefined;
      const relay = (delta: Delta): void => {
        if (held === undefined || delta.field !== "text") onDelta(delta);
        else if (doneWord.startsWith((held + delta.text).trim())) held += delta.text;
        else {
          onDelta({ field: "text", text: held + delta.text });
          held = undefined;
        }
      };
      try {
        const reply = await generate({ ...request, thinking: turn.thinking, hints }, relay, turn.signal);
        const inView = request.tools.map(({ name }) => name);
        const calls = reply.calls.map((call) => composer.toProposed(call, inView));
        return { ...reply, text: held === undefined ? reply.text : "", calls, offered, leftOut, contextSize };
      } catch (error) {
        if (!(error instanceof PromptTooLongError) || squeeze < 0.4) throw error;
      }
    }
  };
}
