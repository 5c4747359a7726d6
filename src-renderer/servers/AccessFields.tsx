import { FolderPlus } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem, ServerConfig } from "../../src-main/protocol/servers.ts";
import { Callout } from "../controls/Callout.tsx";
import { Switch } from "../controls/Switch.tsx";
import { toggled } from "../controls/toggled.ts";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";

type Access = ServerConfig["access"];

export function AccessFields({
  access,
  hasAllGrants,
  problem,
  onChange,
}: {
  access: Access;
  hasAllGrants: boolean;
  problem?: Problem;
  onChange(access: Access): void;
}): ReactNode {
  const grants = useStore((state) => state.grants);
  const setFolder = (path: string, isOn: boolean): void =>
    onChange({ ...access, folders: toggled(access.folders, path, isOn) });
  return (
    <fieldset className="field">
      <legend>What it may reach</legend>
      {problem && access.confined && (
        <Callout tone="warning">
          {problem.cause}
          <p className="remedy">{problem.remedy}</p>
        </Callout>
      )}
      <div className="list">
        <Switch
          label="Confine it"
          hint={
            access.confined
              ? "Of your files it sees only the folders below."
              : "It will run with all your rights: every file, and the network."
          }
          isOn={access.confined}
          onChange={(confined) => onChange({ ...access, confined })}
        />
        {access.confined && (
          <>
            <Switch
              label="Use the network"
              isOn={access.network}
              onChange={(network) => onChange({ ...access, network })}
            />
            {[...new Set([...grants.map(({ path }) => path), ...access.folders])].map((path) => (
              <Switch
                key={path}
                label={`Read ${path}`}
                isOn={access.folders.includes(path) || hasAllGrants}
                isDisabled={hasAllGrants && !access.folders.includes(path)}
                onChange={(isOn) => setFolder(path, isOn)}
              />
            ))}
            <Switch
              label="Write to its folders"
              hint="It can then write at any time, with no preview and no undo."
              isOn={access.write}
              onChange={(write) => onChange({ ...access, write })}
            />
          </>
        )}
      </div>
      {access.confined && (
        <div>
          <button
            type="button"
            className="ghost"
            onClick={() => invoke("desktop.pick", { kind: "folder" }).then(([path]) => path && setFolder(path, true))}
          >
            <FolderPlus /> Add a folder…
          </button>
        </div>
      )}
    </fieldset>
  );
}
