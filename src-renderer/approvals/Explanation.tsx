import type { ReactNode } from "react";
import type { Approval } from "../../src-main/protocol/permissions.ts";
import { markHiddenInLine } from "../../src-main/protocol/visible.ts";

/** Why a call asks, and whether it can be taken back. */
export function Explanation({ approval: { server, reason, undoable } }: { approval: Approval }): ReactNode {
  return (
    <small>
      {server && `From the MCP server “${markHiddenInLine(server)}”. `}
      {markHiddenInLine(reason)}{" "}
      {undoable ? "You can undo it afterwards." : <span className="caution">It cannot be undone.</span>}
    </small>
  );
}
