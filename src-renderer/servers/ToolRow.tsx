import type { ReactNode } from "react";
import type { ServerTool } from "../../src-main/protocol/servers.ts";
import { Callout } from "../controls/Callout.tsx";
import { Diff } from "../controls/Diff.tsx";
import { formatCount } from "../controls/format.ts";
import { Switch } from "../controls/Switch.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { showDialog } from "../state/store.ts";
import { TryToolDialog } from "./TryToolDialog.tsx";

const claims = { reads: " · says that it only reads", writes: " · says that it writes", none: "" };

export function ToolRow({ server, tool }: { server: string; tool: ServerTool }): ReactNode {
  const { name, description, enabled, markedRead, hint, approximateTokens, change } = tool;
  const target = { server, tool: name };
  return (
    <li className="stack tool">
      <div className="row">
        <div className="grow">
          <code className="title">
            <Visible text={name} />
          </code>
          <small>
            About {formatCount(approximateTokens, "token")}
            {claims[hint]}
          </small>
        </div>
        <label className="row small">
          <input
            type="checkbox"
            aria-label={`Mark ${name} as a read`}
            checked={markedRead}
            disabled={hint === "writes"}
            onChange={(event) => invoke("servers.setTool", { ...target, markedRead: event.target.checked })}
          />
          Read
        </label>
        <button
          type="button"
          aria-label={`Try ${name}`}
          disabled={!enabled}
          onClick={() => showDialog(<TryToolDialog server={server} tool={tool} />)}
        >
          Try…
        </button>
        <Switch
          isBare
          label={`Offer ${name}`}
          isOn={enabled}
          onChange={(enabled) => invoke("servers.setTool", { ...target, enabled })}
        />
      </div>
      {description && (
        <p className="muted description">
          <Visible text={description} isProse />
        </p>
      )}
      {change && (
        <>
          <Callout tone="warning">The server changed this tool, so it is no longer marked as a read.</Callout>
          <Diff diff={change} />
        </>
      )}
    </li>
  );
}
