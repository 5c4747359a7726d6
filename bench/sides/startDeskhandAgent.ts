import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Reply } from "../cases.ts";
import { need, type Options } from "../options.ts";
import type { Folders } from "./startModelServer.ts";
import { deskhandCommand, startProcess } from "./startProcess.ts";
import { isDenied, serverCommand, type Workspace } from "./workspace.ts";

export type TaskAgent = {
  /** Starts a new conversation, unless it `continues` the last. */
  ask(prompt: string, continues?: boolean): Promise<Reply>;
  peakBytes(): number;
  stop(): Promise<void>;
};

const turnLimitMilliseconds = 600_000;

/** One warm `deskhand run --json`. Its events, but for the deltas, are kept beside its log. */
export function startDeskhandAgent(
  options: Options,
  folders: Folders,
  setting?: { workspace: Workspace; servers: string[] },
): TaskAgent {
  const command = [...deskhandCommand, "run", "--json", "--model", need(options, "model")];
  if (setting) {
    const { workspace, servers } = setting;
    const config = join(folders.logs, "mcp.json");
    const entries = servers.map((name) => [name, { ...serverCommand(name, workspace), sandbox: false }]);
    writeFileSync(config, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
    command.push("--folder", workspace.files, ...(servers.length > 0 ? ["--mcp-config", config] : []));
  }
  const log = join(folders.logs, "deskhand-run.log");
  const running = startProcess(command, log, { env: { DESKHAND_DATA_DIR: folders.deskhandData }, stopBy: "input" });
  const lines = createInterface({ input: running.output })[Symbol.asyncIterator]();
  const send = (message: object): void => void running.input.write(`${JSON.stringify(message)}\n`);
  let conversation: string | undefined;

  async function readTurn(prompt: string): Promise<Reply> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const event = JSON.parse(line.value);
      if (event.type === "text" || event.type === "thinking") continue;
      appendFileSync(join(folders.logs, "deskhand-events.jsonl"), `${line.value}\n`);
      if (event.type === "approval") send({ id: event.id, decision: isDenied(event, prompt) ? "deny" : "approve" });
      if (event.type !== "done") continue;
      conversation = event.conversation;
      const { text, calls, usage, offered, outcome, reason, timings } = event;
      const error = outcome === "completed" ? undefined : (reason ?? outcome);
      return { text, calls, usage, offered, error, firstTokenMilliseconds: timings.firstOutputMilliseconds };
    }
    throw new Error(`deskhand run ended early. See ${log}.`);
  }

  return {
    ...running,
    ask(prompt, continues) {
      send({ prompt, conversation: continues ? conversation : undefined });
      const late = Promise.withResolvers<never>();
      const timer = setTimeout(late.reject, turnLimitMilliseconds, new Error(`deskhand run is stuck. See ${log}.`));
      return Promise.race([readTurn(prompt), late.promise]).finally(() => clearTimeout(timer));
    },
  };
}
