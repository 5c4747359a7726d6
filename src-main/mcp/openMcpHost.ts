import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Tool } from "../agent/tool.ts";
import type { Secrets } from "../platform/secrets.ts";
import type { Settings } from "../platform/settings.ts";
import type { CommandName, Handlers } from "../protocol/commands.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Emit } from "../protocol/events.ts";
import type { Grant } from "../protocol/permissions.ts";
import type { Question, ServerConfig, ServerStatus } from "../protocol/servers.ts";
import { takingTurns } from "../protocol/takingTurns.ts";
import { hideSecrets, readConfigSecrets, restoreSecrets } from "./config/configSecrets.ts";
import { discoverConfigs } from "./config/discoverConfigs.ts";
import { exportConfigs } from "./config/exportConfigs.ts";
import { openServerStore, type ServerRecord } from "./config/openServerStore.ts";
import { createRedactor } from "./createRedactor.ts";
import { openQuestions } from "./openQuestions.ts";
import { openServer, type Server } from "./openServer.ts";
import { parseServerConfigs } from "./parseConfig.ts";
import { listPresets, presetOf } from "./presets.ts";

export type McpHostOptions = {
  settings: Settings;
  secrets: Secrets;
  dataFolder: string;
  emit: Emit;
  grants(): Grant[];
  /** Opens an http or https URL in the system's browser. */
  openUrl(url: string): unknown;
  /** Servers for this run, in place of the stored ones. They may read the grants, and nothing of them is stored. */
  only?: ServerConfig[];
};

export type McpHost = {
  statuses(): ServerStatus[];
  questions(): Question[];
  /** The enabled tools of the servers that are ready. */
  tools(): Tool[];
  /** Resolves once each server has started or failed. */
  settled(): Promise<void>;
  /** Restarts the servers that see the user's grants, if those have changed. Listing or calling tools does so too. */
  followGrants(): void;
  /** Hides the secrets of every server. */
  redact(text: string): string;
  handlers: Handlers<Extract<CommandName, `servers.${string}`> | "questions.reply">;
  close(): Promise<void>;
};

/** Returns at once; the servers start in the background. */
export function openMcpHost(options: McpHostOptions): McpHost {
  const { dataFolder, emit, only } = options;
  const store = openServerStore(only ? undefined : options);
  const redactor = createRedactor();
  const questions = openQuestions(emit, options.openUrl);
  const homeOf = (id: string): string =>
    only ? join(tmpdir(), `deskhand-server-${id}`) : join(dataFolder, "servers", id);
  let servers: Server[] = [];
  let discovered: ReturnType<typeof hideSecrets>[] = [];
  let loginPath: Promise<string[]> | undefined;
  let reportIsDue = false;
  let closed = false;
  // Edits wait for secrets to be written, so they take turns.
  const inTurn = takingTurns();

  const statuses = (): ServerStatus[] => servers.map((server) => server.status());

  function report(): void {
    if (reportIsDue) return;
    reportIsDue = true;
    queueMicrotask(() => {
      reportIsDue = false;
      if (!closed) emit({ type: "servers.changed", servers: statuses() });
    });
  }

  function add(record: ServerRecord): Server {
    const server: Server = openServer(record, {
      store,
      redactor,
      dataFolder,
      home: homeOf(record.id),
      fromTerminal: only !== undefined,
      grants: options.grants,
      openUrl: options.openUrl,
      loginPath: () => (loginPath ??= import("./launch/findProgram.ts").then((module) => module.loginPath())),
      ask: (asked, signal) => questions.ask(server.config().name, asked, signal),
      onChange: report,
    });
    servers.push(server);
    return server;
  }

  function named(name: string): Server {
    const server = servers.find((candidate) => candidate.config().name === name);
    if (!server) throw new Error(`There is no server named "${name}".`);
    return server;
  }

  function restart(server: Server): void {
    // The user may have installed what was missing.
    loginPath = undefined;
    if (!closed) server.restart();
  }

  async function save(given: ServerConfig, replaces: string | undefined): Promise<void> {
    const old = replaces === undefined ? undefined : named(replaces);
    if (servers.some((server) => server !== old && server.config().name === given.name)) {
      throw new Error(`There is already a server named "${given.name}". Choose another name.`);
    }
    const relative = given.access.folders.find((folder) => !isAbsolute(folder));
    if (relative !== undefined) throw new Error(`Give the full path of the folder "${relative}".`);
    const source =
      discovered.find(
        ({ hidden }) => hidden.name === given.name && isDeepStrictEqual(hidden.transport, given.transport),
      ) ??
      discovered.find(
        ({ hidden }) => hidden.name === given.name || isDeepStrictEqual(hidden.transport, given.transport),
      );
    const kept = old ? await readConfigSecrets(store, old.id, old.config()) : source?.values;
    const config = restoreSecrets(given, kept ?? {});
    const { transport } = config;
    const lacking = presetOf(config)?.needs.find(({ env }) => transport.type === "stdio" && !transport.env[env]);
    if (lacking) throw new Error(`This server needs a value for: ${lacking.label}.`);

    const { hidden, values } = hideSecrets(config);
    const id = old?.id ?? randomUUID();
    if (Object.keys({ ...kept, ...values }).length) await store.writeSecret(id, "config", values);
    const address = ({ transport }: ServerConfig): unknown =>
      transport.type !== "stdio" && [transport.url, transport.oauth];
    if (old && !isDeepStrictEqual(address(old.config()), address(hidden))) {
      // A token is for the address that it was issued for.
      await old.stop();
      await store.writeSecret(id, "sign-in", undefined);
    }
    const server = old ?? add({ id, config: hidden, tools: [] });
    server.configure(hidden);
    restart(server);
  }

  async function remove(server: Server): Promise<void> {
    servers = servers.filter((other) => other !== server);
    report();
    await server.stop();
    await store.remove(server.id);
    await rm(homeOf(server.id), { recursive: true, force: true });
  }

  function followGrants(): void {
    for (const server of servers) server.followFolders();
  }

  /** A server's error may quote its secrets. */
  const redacted = (error: unknown): never => {
    throw new Error(redactor.text(messageOf(error)));
  };

  for (const config of only ?? []) {
    const { hidden, values } = hideSecrets(config);
    const id = randomUUID();
    void store.writeSecret(id, "config", values);
    store.save({ id, config: hidden, tools: [] });
  }
  for (const record of store.list()) add(record).restart();

  return {
    statuses,
    questions: questions.list,
    tools() {
      followGrants();
      return servers.flatMap((server) => server.tools());
    },
    async settled() {
      followGrants();
      await Promise.all(servers.map((server) => server.settled()));
    },
    followGrants,
    redact: redactor.text,
    handlers: {
      async "servers.environment"() {
        const { confinementProblem } = await import("./launch/confine.ts");
        return {
          secretsKeptIn: await options.secrets.keptIn(),
          confinementProblem: await confinementProblem(),
          presets: listPresets(),
        };
      },
      "servers.parse": ({ json }) => parseServerConfigs(json, { trusted: false }),
      async "servers.discover"() {
        const apps = (await discoverConfigs()).map(({ app, servers: found }) => ({
          app,
          parted: found.map(hideSecrets),
        }));
        discovered = apps.flatMap(({ parted }) => parted);
        return apps.map(({ app, parted }) => ({ app, servers: parted.map(({ hidden }) => hidden) }));
      },
      "servers.save": ({ config, replaces }) => inTurn(() => save(config, replaces)),
      "servers.remove": ({ server }) => inTurn(() => remove(named(server))),
      "servers.restart": ({ server }) => restart(named(server)),
      "servers.signIn": ({ server }) => named(server).signIn(),
      "servers.export": () => exportConfigs(servers.map((server) => server.config())),
      "servers.log": ({ server }) => named(server).log(),
      "servers.setTool": ({ server, tool, ...change }) => named(server).setTool(tool, change),
      async "servers.readResource"({ server, uri }) {
        return {
          type: "resource",
          server,
          uri,
          text: await named(server).connection().readResource(uri).catch(redacted),
        };
      },
      "servers.getPrompt": async ({ server, prompt, arguments: input }) =>
        named(server).connection().getPrompt(prompt, input).catch(redacted),
      "questions.reply": ({ id, reply }) => questions.reply(id, reply),
    },
    async close() {
      closed = true;
      await inTurn(async () => {});
      await Promise.all(servers.map((server) => (only ? remove(server) : server.stop())));
    },
  };
}
