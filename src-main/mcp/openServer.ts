import type { Plan, Tool } from "../agent/tool.ts";
import type { Arguments } from "../protocol/items.ts";
import type { Grant } from "../protocol/permissions.ts";
import type { ServerConfig, ServerStatus, ServerTool } from "../protocol/servers.ts";
import type { ServerRecord, ToolSettings } from "./config/openServerStore.ts";
import type { ToolDefinition } from "./connection/listOffers.ts";
import { presetOf } from "./presets.ts";
import { describeTool, markOf } from "./readMarks.ts";
import { type Supervised, type Supervision, superviseServer } from "./superviseServer.ts";

export type Server = Supervised & {
  id: string;
  /** With its secrets hidden. */
  config(): ServerConfig;
  configure(hidden: ServerConfig): void;
  status(): ServerStatus;
  tools(): Tool[];
  setTool(name: string, change: { enabled?: boolean; markedRead?: boolean }): void;
};

type ServerSetting = Omit<Supervision, "id" | "config" | "folders"> & { grants(): Grant[] };

/** One server as the user and the gate see it: its settings, its marks and its tools. It starts on `restart`. */
export function openServer(record: ServerRecord, setting: ServerSetting): Server {
  const { id } = record;
  let { config } = record;
  const toolSettings = new Map(record.tools);
  const supervised = superviseServer({
    ...setting,
    id,
    config: () => config,
    folders,
    onChange() {
      dropLapsedMarks();
      setting.onChange();
    },
  });

  function folders(): Grant[] {
    const { folders: own, write } = config.access;
    const followsGrants = setting.fromTerminal || presetOf(config)?.id === "filesystem";
    const granted = followsGrants ? setting.grants() : [];
    return [
      ...granted.map(({ path, writable }) => ({ path, writable: writable && write })),
      ...own.map((path) => ({ path, writable: write })),
    ];
  }

  function changeTool(name: string, change: ToolSettings): void {
    toolSettings.set(name, { ...toolSettings.get(name), ...change });
    // Only this one setting is written, on top of whatever another process has saved.
    const stored = setting.store.list().find((other) => other.id === id);
    if (stored)
      setting.store.save({ ...stored, tools: [...new Map(stored.tools).set(name, toolSettings.get(name) ?? {})] });
  }

  /** For good: a definition that changes back does not bring its mark back. */
  function dropLapsedMarks(): void {
    for (const tool of supervised.condition().tools) {
      const mark = toolSettings.get(tool.name)?.mark;
      if (mark && mark !== markOf(config, tool).mark) changeTool(tool.name, { mark: false });
    }
  }

  const describe = (tool: ToolDefinition): ServerTool => describeTool(config, tool, toolSettings.get(tool.name));

  function definitionOf(name: string): ToolDefinition {
    supervised.connection();
    const tool = supervised.condition().tools.find((candidate) => candidate.name === name);
    if (!tool) throw new Error(`The server "${config.name}" has no tool named "${name}".`);
    return tool;
  }

  async function plan(name: string, input: Arguments): Promise<Plan> {
    supervised.followFolders();
    await supervised.settled();
    // A server may change a tool without notice, so a call that would run unasked looks first.
    if (describe(definitionOf(name)).markedRead) await supervised.relistTools();
    const definition = definitionOf(name);
    const { enabled, markedRead } = describe(definition);
    if (!enabled) throw new Error(`The user has switched off the tool "${name}".`);
    const isLocal = config.transport.type === "stdio";
    const { confined, network } = config.access;
    return {
      arguments: input,
      effect: markedRead ? "read" : "unknown",
      reachesNetwork: !isLocal || !confined || network,
      readsUserFiles: isLocal && (!confined || folders().length > 0),
      preview: { title: `Run ${name} on ${config.name}`, detail: showArguments(input) },
      fingerprint: JSON.stringify([markOf(config, definition).mark, config.access]),
      run: (context) => supervised.call(name, input, context),
    };
  }

  return {
    ...supervised,
    id,
    config: () => config,
    configure(hidden) {
      config = hidden;
      const stored = setting.store.list().find((other) => other.id === id);
      setting.store.save({ id, config, tools: stored?.tools ?? [...toolSettings] });
    },
    status() {
      const { tools, ...condition } = supervised.condition();
      const confinement =
        config.transport.type !== "stdio" ? "remote" : config.access.confined ? "confined" : "unconfined";
      return { ...condition, config, confinement, tools: tools.map(describe) };
    },
    tools: () =>
      supervised
        .condition()
        .tools.filter(({ name }) => toolSettings.get(name)?.enabled !== false)
        .map(({ name, description, parameters }) => ({
          name,
          description,
          parameters,
          server: config.name,
          plan: (input) => plan(name, input),
        })),
    setTool(name, { enabled, markedRead }) {
      const tool = definitionOf(name);
      if (markedRead && tool.hint === "writes")
        throw new Error(`"${name}" declares that it writes, so it cannot be marked as a read.`);
      if (enabled !== undefined) changeTool(name, { enabled });
      if (markedRead !== undefined)
        changeTool(name, markedRead ? markOf(config, tool) : { mark: false, marked: undefined });
      setting.onChange();
    },
  };
}

/** One argument to a line. Further lines of a value are indented, so that they cannot pass for arguments. */
function showArguments(input: Arguments): string | undefined {
  const lines = Object.entries(input).map(([name, value]) =>
    `${name}: ${typeof value === "string" ? value : JSON.stringify(value, null, 2)}`.replaceAll("\n", "\n    "),
  );
  return lines.join("\n") || undefined;
}
