import { type ReactNode, useState } from "react";
import type { CallItem } from "../../src-main/protocol/items.ts";
import type { ServerTool } from "../../src-main/protocol/servers.ts";
import { WaitingApprovals } from "../approvals/WaitingApprovals.tsx";
import { Callout } from "../controls/Callout.tsx";
import { Code } from "../controls/Code.tsx";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { SchemaForm } from "../controls/SchemaForm.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { ResultDisplay } from "../transcript/ResultDisplay.tsx";

export function TryToolDialog({ server, tool }: { server: string; tool: ServerTool }): ReactNode {
  const [call, setCall] = useState<CallItem>();
  return (
    <Dialog caption={`Try a tool of ${server}`} title={<Visible text={tool.name} />} isWide>
      <SchemaForm
        schema={tool.parameters}
        submit="Run"
        otherActions={
          <button type="button" onClick={closeDialog}>
            Close
          </button>
        }
        onSubmit={(values) => invoke("tools.try", { server, tool: tool.name, arguments: values }).then(setCall)}
      >
        <p className="muted">
          <Visible text={tool.description} isProse />
        </p>
      </SchemaForm>
      <WaitingApprovals />
      {call?.status === "ok" && <Code label="Result" text={call.result} />}
      {call && call.status !== "ok" && (
        <Callout tone="error">{call.status === "denied" ? "You denied this call." : call.result}</Callout>
      )}
      {call && <ResultDisplay displays={call.display} />}
    </Dialog>
  );
}
