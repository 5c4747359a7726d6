import type { z } from "zod";
import type { Model } from "../agent/model.ts";
import { openMcpHost } from "../mcp/openMcpHost.ts";
import { dataFolder as usualDataFolder } from "../platform/folders.ts";
import { openSecrets } from "../platform/secrets.ts";
import { waitingApprovals } from "../policy/waitingApprovals.ts";
import { type CommandName, commands, type Handlers, type Invoke } from "../protocol/commands.ts";
import type { Emit } from "../protocol/events.ts";
import type { ModelChoice } from "../protocol/models.ts";
import type { Grant } from "../protocol/permissions.ts";
import type { ServerConfig } from "../protocol/servers.ts";
import { openStore } from "../store/openStore.ts";
import { conversationHandlers } from "./conversationHandlers.ts";
import type { Engine } from "./loadEngine.ts";
import { type ModelHost, openModelHost } from "./openModelHost.ts";
import { openTurns } from "./openTurns.ts";
import type { Parts } from "./parts.ts";
import { resolveGrant } from "./resolveGrant.ts";
import { copySampleFolder } from "./sampleFolder.ts";
import { toolHandlers } from "./toolHandlers.ts";
import { undoTurn } from "./undoTurn.ts";
import { openWeb } from "./web.ts";

export type WorkstationOptions = {
  dataFolder?: string;
  /** Used in place of any chosen model. */
  model?: Model;
  /** These four hold for this run only, in place of what is stored. */
  modelChoice?: ModelChoice;
  apiKey?: string;
  grants?: Grant[];
  servers?: ServerConfig[];
  /** Shows the user a page to visit, for a sign-in. By default its address goes to standard error. */
  openUrl?(url: string): unknown;
};

export type Workstation = {
  invoke: Invoke;
  subscribe(listener: Emit): () => void;
  models: ModelHost;
  /** Resolves once every MCP server has started or failed. */
  serversSettled(): Promise<void>;
  /** Stops running turns, saves the model's state and ends every child process. */
  close(): Promise<void>;
};

/** The whole app but for its host. It waits for no model or server. */
export function openWorkstation(options: WorkstationOptions = {}): Workstation {
  const { dataFolder = usualDataFolder(), model, openUrl = (url) => console.error(`Open ${url}`) } = options;
  const grantsOfRun = options.grants?.map(resolveGrant);
  const store = openStore(dataFolder);
  const { settings, permissions } = store;
  const listeners = new Set<Emit>();
  const closing = new AbortController();
  let engine: Promise<Engine> | undefined;
  let closed: Promise<void> | undefined;

  const emit: Emit = (event) => {
    for (const listener of [...listeners]) listener(event);
  };
  const grants = (): Grant[] => grantsOfRun ?? permissions.grants();
  const secrets = openSecrets(dataFolder);
  const approvals = waitingApprovals(emit, permissions.recordAnswer);
  const web = openWeb({ settings, secrets });
  const shared = { settings, secrets, dataFolder, emit };
  const mcp = openMcpHost({ ...shared, grants, openUrl, only: options.servers });
  const { modelChoice: choice, apiKey } = options;
  const models = openModelHost({ ...shared, choice, apiKey, onChosen: () => turns.prepare() });
  if (model) models.current = () => model;
  const parts: Parts = {
    ...{ dataFolder, store, emit, approvals, models, mcp, web, grants, closing: closing.signal },
    engine: () => (engine ??= import("./loadEngine.ts").then(({ loadEngine }) => loadEngine(parts))),
  };
  const turns = openTurns(parts);

  function changeGrants(change: () => void): void {
    if (grantsOfRun) throw new Error("The folders of this run were given when it started, and cannot be changed.");
    change();
    emit({ type: "grants.changed", grants: grants() });
    mcp.followGrants();
    turns.prepare();
  }

  const addGrant = (grant: Grant): void => changeGrants(() => permissions.grant(resolveGrant(grant)));

  const handlers: Handlers = {
    ...models.handlers,
    ...mcp.handlers,
    ...web.handlers,
    ...conversationHandlers(parts, turns),
    ...toolHandlers(parts),
    "app.snapshot": () => ({
      conversations: store.conversations.list(),
      running: [...turns.running.keys()],
      approvals: approvals.list(),
      questions: mcp.questions(),
      grants: grants(),
      servers: mcp.statuses(),
      model: models.status(),
      downloads: models.downloads(),
    }),
    "app.doctor": async () => (await import("./doctor.ts")).diagnose({ models, mcp }),
    "turns.start": turns.start,
    "turns.stop": ({ conversation }) => turns.stop(conversation),
    "turns.prepare": ({ conversation, draft }) => turns.prepare(conversation, draft),
    "turns.undo": (input) => {
      turns.recover();
      return undoTurn(parts, input);
    },
    "approvals.answer": ({ id, answer }) => approvals.answer(id, answer),
    "approvals.history": permissions.history,
    "grants.add": addGrant,
    "grants.addSample": async () => addGrant({ path: await copySampleFolder(), writable: true }),
    "grants.revoke": ({ path }) => changeGrants(() => permissions.revoke(path)),
  };

  async function invoke(name: CommandName, input: unknown): Promise<unknown> {
    if (closing.signal.aborted) throw new Error("Deskhand is closing.");
    const parsed = commands[name].input.safeParse(input);
    if (!parsed.success) throw new Error(parsed.error.issues.map(describeIssue).join(" "));
    return handlers[name](parsed.data as never);
  }

  async function close(): Promise<void> {
    closing.abort();
    await Promise.all([...turns.running.keys()].map(turns.stop));
    await Promise.all([mcp.close(), models.close()]).finally(store.close);
  }

  return {
    invoke: invoke as Invoke,
    models,
    serversSettled: () => mcp.settled(),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => (closed ??= close()),
  };
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return message.endsWith(".") ? message : `${path.join(".")}: ${message}.`;
}
