import type { ReactNode } from "react";
import type { LoadedModel } from "../../src-main/protocol/models.ts";
import { Callout } from "../controls/Callout.tsx";
import { CopyButton } from "../controls/CopyButton.tsx";
import { Facts } from "../controls/Facts.tsx";
import { formatBytes, formatCount } from "../controls/format.ts";
import { Switch } from "../controls/Switch.tsx";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";
import { describeLoad } from "./describeLoad.ts";

export function ModelDetail(): ReactNode {
  const { name, choice, load, check, serving, onThisMachine } = useStore((state) => state.model);
  const loaded = "loaded" in load ? load.loaded : undefined;
  return (
    <div className="stack model-detail">
      <strong>{name}</strong>
      {"progress" in load && <progress aria-label={describeLoad(load)} value={load.progress} />}
      {load.state === "failed" && <Callout tone="error">{load.reason}</Callout>}
      <Facts
        facts={{
          State: choice?.type === "local" && describeLoad(load),
          Endpoint: choice?.type === "endpoint" && `${choice.url} (${onThisMachine ? "on" : "not on"} this machine)`,
          Memory: loaded && formatBytes(loaded.ramBytes),
          GPU:
            loaded &&
            (loaded.gpu
              ? `${loaded.gpu}, ${formatBytes(loaded.vramBytes)}`
              : `None; ${formatCount(loaded.threads, "CPU thread")}`),
          "Tool check":
            check && `${check.passed} of ${check.total} right, ${Math.round(check.tokensPerSecond)} tokens a second`,
          Context: choice?.type === "local" && (
            <ContextLength path={choice.path} chosen={choice.contextSize} loaded={loaded} />
          ),
        }}
      />
      {check?.advice && <Callout tone="warning">{check.advice}</Callout>}
      <Switch
        label="Serve to other programs"
        hint="An OpenAI-compatible API, on this machine only"
        isOn={serving !== undefined}
        onChange={(on) => invoke("models.serve", { on })}
      />
      {serving && (
        <Facts
          facts={{
            Address: (
              <span className="row">
                <code>{serving.url}</code>
                <CopyButton text={serving.url} label="Copy the address" />
              </span>
            ),
            Key: (
              <span className="row">
                ••••••••
                <CopyButton text={serving.key} label="Copy the key" />
              </span>
            ),
          }}
        />
      )}
    </div>
  );
}

function ContextLength({ path, chosen, loaded }: { path: string; chosen?: number; loaded?: LoadedModel }): ReactNode {
  const sizes = [2, 4, 8, 16, 32, 64, 128]
    .map((size) => size * 1024)
    .filter((size) => size <= (loaded?.maxContextSize ?? Infinity));
  return (
    <select
      aria-label="Context length"
      value={chosen ?? ""}
      onChange={({ target }) =>
        invoke("models.choose", { choice: { type: "local", path, contextSize: Number(target.value) || undefined } })
      }
    >
      <option value="">Automatic{loaded && !chosen && ` (${loaded.contextSize.toLocaleString()})`}</option>
      {sizes.map((size) => (
        <option key={size} value={size}>
          {formatCount(size, "token")}
        </option>
      ))}
    </select>
  );
}
