import type { ToolChoice } from "../protocol/conversations.ts";
import { messageOf } from "../protocol/errors.ts";
import { addUsage, type CallItem, noUsage, type StepItem } from "../protocol/items.ts";
import type { Delta, ModelReply } from "./model.ts";
import { wasRepeat, watchRepeats } from "./repeats.ts";
import type { ProposedCall, Turn, TurnEnding } from "./turn.ts";

export type Answer = Omit<ModelReply, "calls"> &
  Pick<StepItem, "offered" | "leftOut" | "contextSize"> & { calls: ProposedCall[] };

/** Asks the model for its next step, given the transcript as it stands. */
export type Ask = (toolChoice: ToolChoice, onDelta: (delta: Delta) => void) => Promise<Answer>;

const maxSteps = 20;
const maxFailedSteps = 3;

/** Asks the model, runs its calls and hands the results back, until it answers. */
export async function runLoop(turn: Turn, ask: Ask): Promise<TurnEnding> {
  const { transcript, signal } = turn;
  const repeats = watchRepeats();
  let usage = noUsage;
  let failedSteps = 0;
  let onlyRepeated = false;
  const end = (outcome: TurnEnding["outcome"], reason?: string): TurnEnding => ({ outcome, reason, usage });

  for (let number = 1; number <= maxSteps && !signal.aborted; number++) {
    // A model that is getting nowhere has one last step, to tell the user so.
    const isStuck = failedSteps > maxFailedSteps || onlyRepeated;
    const started = Date.now();
    const step: StepItem = {
      kind: "step",
      id: crypto.randomUUID(),
      turn: turn.id,
      createdAt: started,
      status: "streaming",
      text: "",
      thinking: "",
      raw: "",
      offered: [],
    };
    let answer: Answer;
    try {
      transcript.save(step);
      answer = await ask(isStuck ? "none" : number === 1 ? turn.toolChoice : "auto", (delta) =>
        transcript.stream(step.id, delta),
      );
    } catch (error) {
      return signal.aborted ? end("stopped") : end("failed", messageOf(error));
    }
    const { calls, finish, prompt, ...shown } = answer;
    usage = addUsage(usage, answer.usage);
    transcript.savePrompt(step.id, prompt);
    transcript.save({
      ...step,
      ...shown,
      status: finish === "aborted" ? "interrupted" : "complete",
      milliseconds: Date.now() - started,
    });
    if (finish === "aborted") return end("stopped");
    if (calls.length === 0) {
      return finish === "length"
        ? end("stopped", 'The reply reached its length limit. Say "continue" for more.')
        : end("completed");
    }

    const results: CallItem[] = await turn.gate(repeats.screen(calls), step.id);
    repeats.record(calls, results);
    if (finish === "length")
      return end("stopped", "The reply was cut off in the middle of a call, so that call did not run.");
    if (isStuck) {
      return end(
        "stopped",
        failedSteps > maxFailedSteps ? "The model's calls kept failing." : "The model kept repeating the same calls.",
      );
    }
    onlyRepeated = results.every(wasRepeat);
    failedSteps = results.every(({ status }) => status === "error") ? failedSteps + 1 : 0;
  }
  return end(
    "stopped",
    signal.aborted ? undefined : `The turn reached its limit of ${maxSteps} steps. Say "continue" to go on.`,
  );
}
