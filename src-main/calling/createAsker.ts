import { doneWord } from "../agent/contextBudget.ts";
import type { Ask } from "../agent/loop.ts";
import { type Delta, PromptTooLongError } from "../agent/model.ts";
import type { Turn } from "../agent/turn.ts";
import type { Composer } from "./createComposer.ts";
import { createReplier } from "./createReplier.ts";
import { evidenceOf } from "./evidenceOf.ts";
import { hintsFor } from "./hintsFor.ts";
import { withoutPremature } from "./withoutPremature.ts";

const fileReaders = ["list_folder", "read_file", "search_files", "query_table"];

export function createAsker(turn: Turn, composer: Composer): Ask {
  const informs = (name: string): boolean =>
    fileReaders.includes(name) || !turn.tools.some((tool) => tool.fileTool && tool.name === name);
  const replyTo = createReplier(turn);
  /** The tool of a call that had to wait for the last step's results. */
  let waiting: string | undefined;

  return async (toolChoice, onDelta) => {
    const items = turn.transcript.items().filter((item) => item.turn === turn.id);
    const evidence = evidenceOf(items);
    const lastSucceeded = items.findLast((item) => item.kind === "call")?.status === "ok";
    for (let squeeze = 1; ; squeeze *= 0.7) {
      const composed = await composer.compose(toolChoice, squeeze);
      const { request, offered, leftOut, contextSize } = composed;
      const inView = request.tools.map(({ name }) => name);
      if (waiting && toolChoice === "auto" && lastSucceeded && inView.includes(waiting))
        request.toolChoice = { name: waiting };
      const hints = hintsFor(evidence, turn.tools, composed);
      // A local model's "Done." is not shown: the turn's record says more.
      let held = hints.expected && turn.model.prepare ? "" : undefined;
      const relay = (delta: Delta): void => {
        if (held === undefined || delta.field !== "text") onDelta(delta);
        else if (doneWord.startsWith((held + delta.text).replaceAll(doneWord, "").trim())) held += delta.text;
        else {
          onDelta({ field: "text", text: held + delta.text });
          held = undefined;
        }
      };
      try {
        const { forks: _, ...reply } = await replyTo({ ...request, thinking: turn.thinking, hints }, evidence, relay);
        const ready = withoutPremature(reply.calls, informs);
        waiting = reply.calls[ready.length]?.name;
        const calls = ready.map((call) => composer.toProposed(call, inView));
        const usage = composer.addCost(reply.usage);
        return { ...reply, text: held === undefined ? reply.text : "", calls, usage, offered, leftOut, contextSize };
      } catch (error) {
        if (!(error instanceof PromptTooLongError) || squeeze < 0.4) throw error;
      }
    }
  };
}
