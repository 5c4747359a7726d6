import { Box, File, Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { Choice } from "../controls/Choice.tsx";
import { Popover } from "../controls/Popover.tsx";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";
import { attachFiles } from "./attachFiles.tsx";
import { attach } from "./draft.ts";

export function AttachMenu(): ReactNode {
  const servers = useStore((state) => state.servers);
  return (
    <Popover label="Attach" className="ghost icon" panelClass="above" face={<Paperclip />}>
      <Choice icon={File} onClick={() => invoke("desktop.pick", { kind: "files" }).then(attachFiles)}>
        Attach files…
      </Choice>
      {servers.flatMap(({ config: { name: server }, resources }) =>
        resources.map(({ name, uri }) => (
          <Choice
            key={`${server} ${uri}`}
            icon={Box}
            note={server}
            onClick={() => invoke("servers.readResource", { server, uri }).then(attach)}
          >
            {name}
          </Choice>
        )),
      )}
    </Popover>
  );
}
