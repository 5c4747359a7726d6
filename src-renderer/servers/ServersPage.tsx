import "./servers.css";
import { ArrowLeft, ChevronRight, Plug, Plus, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Callout } from "../controls/Callout.tsx";
import { Entry } from "../controls/Entry.tsx";
import { focusOnMount } from "../controls/focusOnMount.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { Section } from "../controls/Section.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { notify, useStore } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { AddServer } from "./AddServer.tsx";
import { commandOf } from "./describeServer.ts";
import { ServerDetail } from "./ServerDetail.tsx";
import { ServerState } from "./ServerState.tsx";

export function ServersPage(): ReactNode {
  const servers = useStore((state) => state.servers);
  const { value: environment, error } = useCommand("servers.environment", {});
  const [place, setPlace] = useState<"list" | "add" | { server: string }>("list");
  const opened = servers.find(({ config }) => typeof place === "object" && config.name === place.server);

  if (environment && (opened || place === "add")) {
    return (
      <>
        <button type="button" className="ghost back" ref={focusOnMount} onClick={() => setPlace("list")}>
          <ArrowLeft /> All servers
        </button>
        {opened ? (
          <ServerDetail server={opened} environment={environment} onRenamed={(server) => setPlace({ server })} />
        ) : (
          <AddServer environment={environment} onDone={() => setPlace("list")} />
        )}
      </>
    );
  }
  const problem = environment?.confinementProblem;
  return (
    <Section
      title="Your servers"
      hint="A server gives the model more tools. Local ones run confined."
      action={
        <>
          {servers.length > 0 && (
            <button type="button" onClick={exportServers}>
              <Upload /> Export…
            </button>
          )}
          <button type="button" className="primary" disabled={!environment} onClick={() => setPlace("add")}>
            <Plus /> Add a server
          </button>
        </>
      }
    >
      {error && <Callout tone="error">{error}</Callout>}
      {problem && (
        <Callout tone="warning">
          {problem.cause}
          <p className="remedy">{problem.remedy}</p>
        </Callout>
      )}
      {servers.length === 0 ? (
        <p className="card empty">None yet. Add a preset, paste a server's JSON, or import from another app.</p>
      ) : (
        <ul className="list">
          {servers.map((server) => {
            const { config, problem } = server;
            return (
              <Entry
                key={config.name}
                icon={Plug}
                title={<Visible text={config.name} />}
                detail={
                  problem ? (
                    <span className="bad clip">{problem.cause}</span>
                  ) : (
                    <span className="clip">{commandOf(config)}</span>
                  )
                }
              >
                <ServerState server={server} />
                <IconButton
                  icon={ChevronRight}
                  label={`Open ${config.name}`}
                  className="covers-row"
                  disabled={!environment}
                  onClick={() => setPlace({ server: config.name })}
                />
              </Entry>
            );
          })}
        </ul>
      )}
      {environment && (
        <small>
          Keys and tokens are kept in{" "}
          {environment.secretsKeptIn === "keyring"
            ? "the system keyring"
            : "a file that only you can read, since there is no system keyring here"}
          .
        </small>
      )}
    </Section>
  );
}

async function exportServers(): Promise<void> {
  const text = await invoke("servers.export", {});
  if (await invoke("desktop.save", { name: "mcp-servers.json", text }))
    notify("The servers were exported, without their secrets.");
}
