import type { GateContext } from "../agent/gateCall.ts";
import type { Embed } from "../agent/model.ts";
import type { Tool } from "../agent/tool.ts";
import type { Agent, Setting } from "../agent/turn.ts";
import { createAgent } from "../calling/createAgent.ts";
import { nameTools } from "../calling/toolNames.ts";
import { checkArguments } from "../calling/validate.ts";
import type { ConversationSettings } from "../protocol/conversations.ts";
import type { Grant } from "../protocol/permissions.ts";
import { fileTools } from "../tools/files/fileTools.ts";
import { peekFile } from "../tools/files/peekFile.ts";
import { generalTools } from "../tools/general/generalTools.ts";
import { createAccess } from "../tools/grants/createAccess.ts";
import { tableTool } from "../tools/tables/tableTool.ts";
import { type Journal, openJournal } from "../tools/undo/openJournal.ts";
import type { Parts } from "./parts.ts";

type Switches = Pick<ConversationSettings, "foldersOff" | "serversOff">;

/** What a conversation can use, as the grants and the servers stand at each moment. */
export type Toolbox = Pick<Setting, "listFiles" | "peekFile"> & { tools(): Tool[] };

/** The agent and the built-in tools, which take too long to import for the window to wait on them. */
export type Engine = {
  agent(): Agent;
  journal: Journal;
  toolbox(conversation: string | undefined): Toolbox;
  nameTools: typeof nameTools;
  checkArguments: GateContext["checkArguments"];
};

export function loadEngine({ dataFolder, store, models, mcp, web, grants }: Parts): Engine {
  const journal = openJournal(dataFolder);
  const general = generalTools();
  let built: { embed: Embed | undefined; agent: Agent } | undefined;

  function folderTools(granted: Grant[]): Pick<Setting, "listFiles" | "peekFile" | "tools"> {
    if (granted.length === 0) return { tools: [], listFiles: async () => [], peekFile: async () => "" };
    const access = createAccess({ grants: granted, dataFolder });
    return {
      tools: [...fileTools({ access, journal }), tableTool(access)],
      listFiles: () => access.listFiles(),
      peekFile: (path) => peekFile(access, path),
    };
  }

  function toolbox(conversation: string | undefined): Toolbox {
    let cached: (ReturnType<typeof folderTools> & { key: string }) | undefined;

    const switches = (): Switches =>
      conversation ? store.conversations.get(conversation) : { foldersOff: [], serversOff: [] };

    function folders({ foldersOff }: Switches): ReturnType<typeof folderTools> {
      const granted = grantsThatAreOn(grants(), foldersOff);
      const key = JSON.stringify(granted);
      if (cached?.key !== key) cached = { key, ...folderTools(granted) };
      return cached;
    }

    return {
      listFiles: () => folders(switches()).listFiles(),
      peekFile: (path) => (cached ?? folders(switches())).peekFile(path),
      tools() {
        const now = switches();
        const served = mcp.tools().filter(({ server }) => !now.serversOff.includes(server ?? ""));
        return [...folders(now).tools, ...general, ...web.tools(), ...served];
      },
    };
  }

  return {
    journal,
    toolbox,
    nameTools,
    checkArguments,
    agent() {
      const { embed } = models;
      if (!built || built.embed !== embed) built = { embed, agent: createAgent({ embed }) };
      return built.agent;
    },
  };
}

/** Switching off a folder inside another must not hand it to the outer grant, so there it becomes read-only. */
function grantsThatAreOn(grants: Grant[], off: string[]): Grant[] {
  const on = grants.filter(({ path }) => !off.includes(path));
  return grants.flatMap((grant) => {
    if (on.includes(grant)) return [grant];
    return on.some(({ path }) => grant.path.startsWith(path.replace(/\/?$/, "/")))
      ? [{ ...grant, writable: false }]
      : [];
  });
}
