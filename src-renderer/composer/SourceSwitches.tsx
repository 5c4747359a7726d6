import { Folder, FolderPlus, Plug } from "lucide-react";
import type { ReactNode } from "react";
import { Choice } from "../controls/Choice.tsx";
import { baseName, formatCount } from "../controls/format.ts";
import { Popover } from "../controls/Popover.tsx";
import { Switch } from "../controls/Switch.tsx";
import { toggled } from "../controls/toggled.ts";
import { changeSettings } from "../conversations/conversationActions.ts";
import { pickFolderToGrant } from "../permissions/GrantDialog.tsx";
import { describeServer } from "../servers/describeServer.ts";
import { currentSettings, setState, useStore } from "../state/store.ts";

/** Which folders and servers this conversation uses. */
export function SourceSwitches(): ReactNode {
  const { foldersOff, serversOff } = useStore(currentSettings);
  const grants = useStore((state) => state.grants);
  const servers = useStore((state) => state.servers).filter(({ config }) => config.enabled);
  const folderNames = grants.filter(({ path }) => !foldersOff.includes(path)).map(({ path }) => baseName(path));
  const serverNames = servers.map(({ config }) => config.name).filter((name) => !serversOff.includes(name));
  return (
    <>
      <Popover
        label="Folders in this conversation"
        panelClass="above"
        face={
          <>
            <Folder /> {summary(folderNames, "folder")}
          </>
        }
      >
        {grants.map(({ path, writable }) => (
          <Switch
            key={path}
            label={baseName(path)}
            hint={`${writable ? "Read and write" : "Read only"} · ${path}`}
            isOn={!foldersOff.includes(path)}
            onChange={(isOn) => changeSettings({ foldersOff: toggled(foldersOff, path, !isOn) })}
          />
        ))}
        <Choice icon={FolderPlus} onClick={pickFolderToGrant}>
          Grant a folder…
        </Choice>
      </Popover>
      <Popover
        label="Servers in this conversation"
        panelClass="above"
        face={
          <>
            <Plug /> {summary(serverNames, "server")}
          </>
        }
      >
        {servers.map((server) => (
          <Switch
            key={server.config.name}
            label={server.config.name}
            hint={describeServer(server).text}
            isOn={!serversOff.includes(server.config.name)}
            onChange={(isOn) => changeSettings({ serversOff: toggled(serversOff, server.config.name, !isOn) })}
          />
        ))}
        <Choice icon={Plug} onClick={() => setState({ screen: "servers" })}>
          Manage MCP servers…
        </Choice>
      </Popover>
    </>
  );
}

function summary(names: string[], noun: string): ReactNode {
  return (
    <span className="clip">{names.length > 1 ? formatCount(names.length, noun) : (names[0] ?? `No ${noun}`)}</span>
  );
}
