import { doneWord } from "../agent/contextBudget.ts";
import type { Ask } from "../agent/loop.ts";
import { type Delta, joinReplies, type ModelReply, type ModelRequest, PromptTooLongError } from "../agent/model.ts";
import type { Turn } from "../agent/turn.ts";
import type { Item } from "../protocol/items.ts";
import { carefully } from "./carefully.ts";
import type { Composer } from "./createComposer.ts";
import { hintsFor } from "./hintsFor.ts";
import { uses } from "./techniques.ts";
import { unmadeFile, withReminder } from "./unmadeFile.ts";
import { withoutPremature } from "./withoutPremature.ts";

const fileReaders = ["list_folder", "read_file", "search_files", "query_table"];

export function createAsker(turn: Turn, composer: Composer): Ask {
  const fileTools = turn.tools.filter((tool) => tool.fileTool).map(({ name }) => name);
  const informs = (tool: string): boolean => !fileTools.includes(tool) || fileReaders.includes(tool);
  const generate = carefully(turn.model, fileTools);
  /** The tool of a call that had to wait for the last step's results. */
  let waiting: string | undefined;

  async function remind(reply: ModelReply, request: ModelRequest, items: Item[]): Promise<ModelReply> {
    const answered = reply.calls.length === 0 && reply.finish === "complete" && request.toolChoice === "auto";
    // Only a GGUF, which alone gives asides, goes on from where it stopped at little cost.
    const file = answered && turn.model.aside && fileTools.length > 0 && uses("steering") && unmadeFile(items);
    if (!file) return reply;
    const second = await generate(withReminder(request, reply.text, file), () => {}, turn.signal);
    const calls = second.calls.filter(({ name }) => name === "write_file").slice(0, 1);
    return joinReplies(reply, { ...second, text: "", thinking: "", calls });
  }

  return async (toolChoice, onDelta) => {
    const items = turn.transcript.items().filter((item) => item.turn === turn.id);
    const lastSucceeded = items.findLast((item) => item.kind === "call")?.status === "ok";
    for (let squeeze = 1; ; squeeze *= 0.7) {
      const { request, showsAll, offered, leftOut, contextSize } = await composer.compose(toolChoice, squeeze);
      const inView = request.tools.map(({ name }) => name);
      if (waiting && toolChoice === "auto" && lastSucceeded && inView.includes(waiting))
        request.toolChoice = { name: waiting };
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
        const reply = await remind(
          await generate({ ...request, thinking: turn.thinking, hints }, relay, turn.signal),
          request,
          items,
        );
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
