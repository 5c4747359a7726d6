import { HardDrive } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelLibrary } from "../../src-main/protocol/models.ts";
import { Entry } from "../controls/Entry.tsx";
import { formatBytes } from "../controls/format.ts";
import { useStore } from "../state/store.ts";
import { chooseModel } from "./chooseModel.ts";

export function ModelsOnDisk({ models }: { models: ModelLibrary["onDisk"] }): ReactNode {
  const current = useStore(({ model: { choice } }) => choice?.type === "local" && choice.path);
  return models.map(({ path, name, bytes, source, fits }) => (
    <Entry key={path} icon={HardDrive} title={name} detail={`${formatBytes(bytes)} · ${source}`}>
      {!fits && <span className="badge caution">Too large for this machine</span>}
      {path === current ? (
        <span className="badge good">In use</span>
      ) : (
        <button type="button" aria-label={`Use ${name}`} onClick={() => chooseModel(path)}>
          Use
        </button>
      )}
    </Entry>
  ));
}
