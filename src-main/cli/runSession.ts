import type { Invoke } from "../protocol/commands.ts";
import { markHidden } from "../protocol/visible.ts";
import { openWorkstation, type Workstation } from "../workstation/openWorkstation.ts";
import { resolveGrant } from "../workstation/resolveGrant.ts";
import { chooseModelForRun, readServersForRun } from "../workstation/resolveRunOptions.ts";
import type { Prompt } from "./frontEnd.ts";
import { jsonFrontEnd } from "./jsonFrontEnd.ts";
import { resolveToolChoice } from "./resolveToolChoice.ts";
import type { RunOptions } from "./run.ts";
import { runTurn } from "./runTurn.ts";
import { terminalFrontEnd } from "./terminalFrontEnd.ts";
import { blamingUsage, UsageError } from "./usageError.ts";

/** `deskhand run`: one turn, a chat, or a series of JSON prompts. */
export async function runSession(prompt: string | undefined, options: RunOptions): Promise<void> {
  if (prompt?.trim() === "") throw new UsageError("The prompt is empty.");
  const isChat = prompt === undefined && !options.json;
  const workstation = await openForRun(options, isChat);
  const { invoke, models } = workstation;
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
    // The model loads while the servers start. A failure is left for the turn to report.
    if (models.status().choice?.type === "local")
      models
        .current()
        .contextSize()
        .catch(() => {});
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
  process.on("SIGTERM", quit).on("SIGHUP", quit);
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
