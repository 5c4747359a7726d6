import type { ReactNode } from "react";
import type { ServerStatus } from "../../src-main/protocol/servers.ts";
import { Switch } from "../controls/Switch.tsx";
import { invoke } from "../state/invoke.ts";
import { describeServer } from "./describeServer.ts";

const confinements = { confined: "Confined", unconfined: "Unconfined", remote: "Remote" };

export function ServerState({ server }: { server: ServerStatus }): ReactNode {
  const { config, confinement } = server;
  const { text, tone } = describeServer(server);
  return (
    <>
      <span className={confinement === "unconfined" ? "badge caution" : "badge"}>{confinements[confinement]}</span>
      <span className={`badge ${tone}`}>{text}</span>
      <Switch
        isBare
        label={`Run ${config.name}`}
        isOn={config.enabled}
        onChange={(enabled) => invoke("servers.save", { config: { ...config, enabled }, replaces: config.name })}
      />
    </>
  );
}
