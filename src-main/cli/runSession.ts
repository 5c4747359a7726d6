import type { Invoke } from "../protocol/commands.ts";
import type { ToolChoice } from "../protocol/conversations.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Item } from "../protocol/items.ts";
import { markHidden } from "../protocol/visible.ts";
import { openWorkstation, type Workstation } from "../workstation/openWorkstation.ts";
import { resolveGrant } from "../workstation/resolveGrant.ts";
import { chooseModelForRun, readServersForRun } from "../workstation/resolveRunOptions.ts";
import type { Prompt } from "./frontEnd.ts";
import { jsonFrontEnd } from "./jsonFrontEnd.ts";
import type { RunOptions } from "./run.ts";
import { summarizeTurn, type TurnSummary } from "./summarizeTurn.ts";
import { terminalFrontEnd } from "./terminalFrontEnd.ts";
import { blamingUsage, UsageError } from "./usageError.ts";

/** `deskhand run`: one turn, a chat, or a series of JSON prompts. */
export async function runSession(prompt: string | undefined, options: RunOptions): Promise<void> {
  if (prompt?.trim() === "") throw new UsageError("The prompt is empty.");
  const isChat = prompt === undefined && !options.json;
  const workstation = await openForRun(options, isChat);
  const { invoke } = workstation;
  const frontEnd = (options.json ? jsonFrontEnd : terminalFrontEnd)(invoke);
  const quitting = Promise.withResolvers<undefined>();
  let running: string | undefined;

  function quit(): void {
    if (running) invoke("turns.stop", { conversation: running });
    if (running || !isChat) process.exitCode = 1;
    quitting.resolve(undefined);
  }

  /** Once `quit` is called this never again yields a value, since that promise comes first. */
  const unlessQuitting = <Value>(work: Promise<Value>): Promise<Value | undefined> =>
    Promise.race([quitting.promise, work]);

  async function converse(): Promise<void> {
    let conversation = options.continue;
    if (conversation) await blamingUsage(() => invoke("conversations.open", { conversation: conversation ?? "" }));
    if (isChat) invoke("turns.prepare", { conversation, draft: "" });
    if (!(await unlessQuitting(workstation.serversSettled().then(() => true)))) return;
    await reportSetting(invoke, isChat);
    await resolveToolChoice(invoke, options.toolChoice, conversation);
    const next = (): Promise<Prompt | undefined> => unlessQuitting(frontEnd.nextPrompt());
    for (let request = prompt ? { text: prompt } : await next(); request; request = prompt ? undefined : await next()) {
      const summary = await runTurn(workstation, { conversation, toolChoice: options.toolChoice, ...request }, options);
      frontEnd.onDone(summary);
      if (isChat) conversation = summary.conversation ?? undefined;
      else if (prompt ? summary.outcome !== "completed" : summary.outcome === "failed") process.exitCode = 1;
    }
  }

  workstation.subscribe((event) => {
    if (event.type === "turn.started") running = event.conversation;
    if (event.type === "turn.ended" && event.conversation === running) running = undefined;
    frontEnd.onEvent(event);
  });
  process.on("SIGINT", () => (isChat && running ? invoke("turns.stop", { conversation: running }) : quit()));
  process.once("SIGTERM", quit).once("SIGHUP", quit);
  process.stdout.on("error", quit);
  try {
    await converse();
  } finally {
    frontEnd.close();
    await workstation.close();
  }
}

async function openForRun(options: RunOptions, isChat: boolean): Promise<Workstation> {
  const { endpoint, mcpConfig } = options;
  if (endpoint && !options.model) throw new UsageError("--endpoint needs --model, the name of a model on that server.");
  const grants = await blamingUsage(() => options.grants.map(resolveGrant));
  return openWorkstation({
    servers: mcpConfig === undefined ? undefined : await blamingUsage(() => readServersForRun(mcpConfig)),
    modelChoice: await chooseModelForRun(options),
    apiKey: endpoint && process.env.OPENAI_API_KEY,
    grants: isChat && grants.length === 0 ? undefined : grants,
  });
}

async function reportSetting(invoke: Invoke, isChat: boolean): Promise<void> {
  const { servers, grants, model } = await invoke("app.snapshot", {});
  const notes = servers.flatMap(({ config, state, problem }) => {
    if (state === "ready" || state === "off") return [];
    return [
      `The server ${config.name} is not available (${state}). ${problem ? `${problem.cause} ${problem.remedy}` : ""}`,
    ];
  });
  const folders = grants.map(({ path, writable }) => (writable ? path : `${path} (read-only)`)).join(", ");
  if (isChat) {
    notes.push(`Model: ${model.name}. Folders: ${folders || "none; grant one with deskhand run --folder DIR"}.`);
    notes.push("Ctrl-C stops a turn, and Ctrl-D leaves.");
  }
  for (const note of notes) console.error(markHidden(note));
}

/** Takes the name that the model sees, or a tool's own name where only one tool has it. */
async function resolveToolChoice(invoke: Invoke, choice = "auto", conversation?: string): Promise<ToolChoice> {
  if (choice === "auto" || choice === "required" || choice === "none") return choice;
  const tools = await invoke("tools.list", { conversation });
  const namesakes = tools.filter(({ tool }) => tool === choice);
  const found = tools.find(({ name }) => name === choice) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (found) return { name: found.name };
  const names = (namesakes.length > 0 ? namesakes : tools).map(({ name }) => name).join(", ");
  throw new UsageError(`--tool-choice "${choice}" does not name one tool. Choose from: ${names}.`);
}

async function runTurn(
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
