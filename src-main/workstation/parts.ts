import type { McpHost } from "../mcp/openMcpHost.ts";
import type { WaitingApprovals } from "../policy/waitingApprovals.ts";
import type { Emit } from "../protocol/events.ts";
import type { Grant } from "../protocol/permissions.ts";
import type { Store } from "../store/openStore.ts";
import type { Engine } from "./loadEngine.ts";
import type { ModelHost } from "./openModelHost.ts";
import type { Web } from "./web.ts";

/** What the commands are built from. */
export type Parts = {
  dataFolder: string;
  store: Store;
  emit: Emit;
  approvals: WaitingApprovals;
  models: ModelHost;
  mcp: McpHost;
  web: Web;
  grants(): Grant[];
  engine(): Promise<Engine>;
  /** Aborted when the workstation closes. */
  closing: AbortSignal;
};
