import { decide } from "../policy/decide.ts";
import type { WaitingApprovals } from "../policy/waitingApprovals.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Arguments, CallItem } from "../protocol/items.ts";
import { interruptedCall } from "./gateRecord.ts";
import { redactCall } from "./gateRedaction.ts";
import type { JsonSchema } from "./model.ts";
import { NeedsApproval, OutsideGrantsError, type Plan, type Tool, type ToolResult } from "./tool.ts";
import type { ProposedCall } from "./turn.ts";

export type GateContext = {
  conversation: string;
  turn: string;
  signal: AbortSignal;
  /** As they are now: a grant can be revoked, or a server switched off, while a question is open. */
  tools(): Tool[];
  checkArguments(schema: JsonSchema, input: Arguments): { arguments: Arguments } | { problem: string };
  ask: WaitingApprovals["ask"];
  holdsFileContent(): boolean;
  noteFileContent(): void;
  redact(text: string): string;
  save(item: CallItem): void;
};

export type GatedCall = {
  stage(): "unplanned" | "allowed" | "asking" | "ended";
  /** The files that it names, as far as is known. */
  paths(): string[];
  /** Leaves the call unplanned if what it would do depends on the calls that must run before it. */
  plan(earlier: GatedCall[]): Promise<void>;
  /** Puts its question to the user, if it has one that is not out yet. */
  ask(): void;
  /** Waits for the answer if there is a question, and runs. Rejects only when the call cannot be saved. */
  finish(): Promise<CallItem>;
};

/** `input` is what the plan was made from; a plan that a running tool handed back has none. */
type Planned = { plan: Plan; input?: Arguments };

/** Takes one call from its proposal to its one result. */
export function gateCall(context: GateContext, proposed: ProposedCall, step: string | null): GatedCall {
  const { conversation, turn, signal } = context;
  const { tool, server } = proposed;
  let item: CallItem = {
    kind: "call",
    id: crypto.randomUUID(),
    turn,
    createdAt: Date.now(),
    step,
    tool,
    server,
    arguments: proposed.arguments,
    status: "waiting",
    result: "",
    display: [],
  };
  let planned: Planned | undefined;
  let question: string | undefined;
  let approved: Promise<Planned | undefined> | undefined;

  const hasEnded = (): boolean => item.status !== "waiting" && item.status !== "running";
  const paths = (): string[] => (server === null ? pathsIn(item.arguments) : []);

  function save(changes: Partial<CallItem>): undefined {
    if (hasEnded()) return;
    const changed = redactCall({ ...item, ...changes }, context.redact);
    context.save(changed);
    item = changed;
  }

  function fail(error: unknown, milliseconds?: number): undefined {
    if (signal.aborted) return save(interruptedCall(item));
    // A file tool's errors quote names and lines.
    if (paths().length > 0) context.noteFileContent();
    const grantable = error instanceof OutsideGrantsError ? error.folder : undefined;
    return save({ status: "error", result: messageOf(error), grantable, progress: undefined, milliseconds });
  }

  async function makePlan(input: Arguments): Promise<Planned> {
    signal.throwIfAborted();
    const found = context.tools().find((one) => one.name === tool && one.server === server);
    if (!found) throw new Error(`The tool ${tool} is not available.`);
    const checked = context.checkArguments(found.parameters, input);
    if ("problem" in checked) throw new Error(checked.problem);
    return { plan: await unlessAborted(found.plan(checked.arguments), signal), input };
  }

  /** Resolves with the plan that the user approved, or with nothing once the call has ended. */
  async function seekApproval(shown: Planned, reason: string): Promise<Planned | undefined> {
    // A call that has begun keeps describing what it has done.
    save({ ...(item.started ? {} : describe(shown.plan)), status: "waiting" });
    const { arguments: input, preview, saveForUndo } = shown.plan;
    const answer = await context.ask(
      { conversation, call: item.id, tool, server, arguments: input, preview, reason, undoable: !!saveForUndo },
      signal,
    );
    if (!answer) return save(interruptedCall(item));
    if (answer.decision === "approve") return shown;
    if (answer.decision === "deny") return save({ status: "denied", result: denial(answer.note) });
    return makePlan(answer.arguments).then(
      (changed) => {
        item = { ...item, edited: true };
        return seekApproval(changed, "You edited the arguments. This is what they would do.");
      },
      (error) => seekApproval(shown, `Your edit cannot be used, so this is unchanged. ${messageOf(error)}`),
    );
  }

  async function runApproved(shown: Planned | undefined): Promise<void> {
    if (!shown) return;
    const fresh = shown.input ? await makePlan(shown.input).catch(fail) : shown;
    if (!fresh) return;
    if (basisOf(fresh.plan) === basisOf(shown.plan)) return run(fresh.plan);
    return runApproved(
      await seekApproval(fresh, "Something changed since you were asked. This is what it would do now."),
    );
  }

  async function run(plan: Plan): Promise<void> {
    if (signal.aborted) return save(interruptedCall(item));
    if (plan.readsUserFiles) context.noteFileContent();
    save({ ...describe(plan), status: "running", started: true });
    const start = performance.now();
    const elapsed = (): number => Math.round(performance.now() - start);
    let outcome: ToolResult;
    try {
      // `run` waits for it, and reports its failure.
      plan.saveForUndo?.(turn).catch(() => {});
      const running = plan.run({ signal, onProgress });
      // A file is changed in one quick step, whose outcome is worth the wait.
      outcome = await (plan.saveForUndo ? running : unlessAborted(running, signal));
    } catch (error) {
      if (!(error instanceof NeedsApproval)) return fail(error, elapsed());
      return runApproved(await seekApproval({ plan: error.plan }, error.message));
    }
    const { text: result, display = [], changes, failed } = outcome;
    save({ status: failed ? "error" : "ok", result, display, changes, progress: undefined, milliseconds: elapsed() });
  }

  function onProgress(progress: string): void {
    try {
      save({ progress });
    } catch {
      // The tool cannot act on a failure to save; the same failure will meet the result.
    }
  }

  save(proposed.refusal === undefined ? {} : { status: "error", result: proposed.refusal });

  return {
    paths,
    stage() {
      if (hasEnded()) return "ended";
      if (!planned) return "unplanned";
      return question ? "asking" : "allowed";
    },
    async plan(earlier) {
      const taken = earlier.flatMap((call) => call.paths());
      const dependsOnEarlier = (named: string[]): boolean => named.some((path) => taken.includes(path));
      if (dependsOnEarlier(paths())) return;
      const made = await makePlan(proposed.arguments).catch((error) => (earlier.length > 0 ? undefined : fail(error)));
      if (!made || (server === null && dependsOnEarlier(pathsIn(made.plan.arguments)))) return;
      const decision = decide(made.plan, context.holdsFileContent());
      if (decision.verdict === "ask") question = decision.reason;
      else if (earlier.length > 0) return;
      planned = made;
      item = { ...item, arguments: made.plan.arguments };
    },
    ask() {
      if (!planned || !question || approved) return;
      approved = seekApproval(planned, question);
      // A failure is reported when the call's turn comes.
      approved.catch(() => {});
    },
    async finish() {
      if (approved) await runApproved(await approved);
      else if (planned) await run(planned.plan);
      return item;
    },
  };
}

function describe({ arguments: input, effect, preview }: Plan): Partial<CallItem> {
  return { arguments: input, effect, preview };
}

/** Everything that an approval rests on. */
function basisOf(plan: Plan): string {
  return JSON.stringify([plan.fingerprint, describe(plan)]);
}

/** Only spares the user a question that would go stale. What keeps a write safe is the check just before it runs. */
function pathsIn({ path, from, to }: Arguments): string[] {
  return [path, from, to].flatMap((value) => (typeof value === "string" ? [value.toLowerCase()] : []));
}

function denial(note: string | undefined): string {
  const refusal = "The user said no, so this was not done. Do not try it again.";
  return note?.trim() ? `${refusal} The user's note: ${note}` : refusal;
}

function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
