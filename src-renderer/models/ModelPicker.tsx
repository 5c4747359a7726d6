import "./models.css";
import { Check, ChevronDown, Cpu, FolderOpen, Globe, Library, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Choice } from "../controls/Choice.tsx";
import { formatBytes } from "../controls/format.ts";
import { Popover } from "../controls/Popover.tsx";
import { setState, useStore } from "../state/store.ts";
import { chooseModel } from "./chooseModel.ts";
import { describeLoad } from "./describeLoad.ts";
import { ModelDetail } from "./ModelDetail.tsx";
import { useLibrary } from "./useLibrary.ts";

export function ModelPicker(): ReactNode {
  const { name, load, onThisMachine, serving, choice } = useStore((state) => state.model);
  const isBusy = load.state === "loading" || load.state === "preparing";
  return (
    <>
      {isBusy && <small className="clip">{describeLoad(load)}</small>}
      {!onThisMachine && (
        <span className="badge caution">
          <Globe /> Not on this machine
        </span>
      )}
      {serving && <span className="badge">Serving</span>}
      <Popover
        label="Model"
        className="ghost model-button"
        panelClass="model-picker"
        face={
          <>
            {isBusy ? (
              <LoaderCircle className="spin" />
            ) : (
              <span className={`dot ${{ idle: "", ready: "good", failed: "bad" }[load.state]}`} />
            )}
            <span className="clip">{name}</span>
            <ChevronDown />
          </>
        }
      >
        {choice && (
          <>
            <ModelDetail />
            <hr />
          </>
        )}
        <OtherModels current={choice?.type === "local" ? choice.path : undefined} />
        <Choice icon={FolderOpen} onClick={() => chooseModel()}>
          Choose a GGUF file…
        </Choice>
        <Choice icon={Library} onClick={() => setState({ screen: "models" })}>
          Model library…
        </Choice>
      </Popover>
    </>
  );
}

function OtherModels({ current }: { current?: string }): ReactNode {
  return useLibrary().value?.onDisk.map(({ path, name, bytes }) => (
    <Choice
      key={path}
      icon={path === current ? Check : Cpu}
      note={formatBytes(bytes)}
      aria-current={path === current}
      onClick={() => path === current || chooseModel(path)}
    >
      {name}
    </Choice>
  ));
}
