import { LogIn, Pencil, RotateCw, Trash2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { ServerEnvironment, ServerStatus } from "../../src-main/protocol/servers.ts";
import { Await } from "../controls/Await.tsx";
import { Callout } from "../controls/Callout.tsx";
import { Code } from "../controls/Code.tsx";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Facts } from "../controls/Facts.tsx";
import { Fold } from "../controls/Fold.tsx";
import { Form } from "../controls/Form.tsx";
import { formatCount } from "../controls/format.ts";
import { Section } from "../controls/Section.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { showDialog } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { commandOf, describeFileAccess } from "./describeServer.ts";
import { ServerDialog } from "./ServerDialog.tsx";
import { ServerState } from "./ServerState.tsx";
import { ToolRow } from "./ToolRow.tsx";

type Props = { server: ServerStatus; environment: ServerEnvironment; onRenamed(name: string): void };

export function ServerDetail({ server, environment, onRenamed }: Props): ReactNode {
  const { config, state, problem, warnings, tools, prompts, resources, confinement } = server;
  const target = { server: config.name };
  const remove = (): void =>
    showDialog(
      <Dialog title={`Remove “${config.name}”?`}>
        <Form
          submit="Remove"
          tone="danger"
          onCancel={closeDialog}
          onSubmit={() => invoke("servers.remove", target).then(closeDialog)}
        >
          <p className="muted">It is stopped, and its settings and secrets are forgotten.</p>
        </Form>
      </Dialog>,
    );
  return (
    <>
      <Section title={config.name} action={<ServerState server={server} />}>
        {problem && (
          <Callout tone={state === "failed" ? "error" : "warning"}>
            {problem.cause}
            <p className="remedy">{problem.remedy}</p>
          </Callout>
        )}
        {warnings.map((warning) => (
          <Callout key={warning} tone="warning">
            {warning}
          </Callout>
        ))}
        <div className="card stack">
          <Facts
            facts={{
              [confinement === "remote" ? "Address" : "Command"]: (
                <code>
                  <Visible text={commandOf(config)} />
                </code>
              ),
              Files: describeFileAccess(server),
              Network: confinement === "confined" && !config.access.network ? "Off" : "On",
              Prompts: prompts.length > 0 && `${prompts.length}, after / in a message`,
              Resources: resources.length > 0 && `${resources.length}, after @ in a message`,
            }}
          />
          <Fold summary="Log">
            <Log {...target} />
          </Fold>
        </div>
        <div className="row">
          {state === "needs-sign-in" && (
            <button type="button" className="primary" onClick={() => invoke("servers.signIn", target)}>
              <LogIn /> Sign in
            </button>
          )}
          <button
            type="button"
            onClick={() =>
              showDialog(<ServerDialog initial={config} environment={environment} isSaved onSaved={onRenamed} />)
            }
          >
            <Pencil /> Edit…
          </button>
          <button type="button" disabled={!config.enabled} onClick={() => invoke("servers.restart", target)}>
            <RotateCw /> Restart
          </button>
          <button type="button" onClick={remove}>
            <Trash2 /> Remove…
          </button>
        </div>
      </Section>
      {tools.length > 0 && (
        <Section
          title={formatCount(tools.length, "tool")}
          hint="Each call asks you first, unless you mark the tool as a read. A server's own claim can be wrong."
        >
          <ul className="list">
            {tools.map((tool) => (
              <ToolRow key={tool.name} server={config.name} tool={tool} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function Log({ server }: { server: string }): ReactNode {
  const log = useCommand("servers.log", { server });
  useEffect(() => {
    const timer = setTimeout(log.reload, 1000);
    return () => clearTimeout(timer);
  });
  return <Await loaded={log}>{(lines) => <Code text={lines.join("\n") || "Nothing has been logged."} />}</Await>;
}
