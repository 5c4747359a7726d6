import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelLibrary } from "../../src-main/protocol/models.ts";
import { Entry } from "../controls/Entry.tsx";
import { formatBytes } from "../controls/format.ts";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";

type Props = { uri: string; isPrimary?: boolean } & Partial<ModelLibrary["recommended"][number]>;

export function ModelDownload({ uri, name = uri, note, bytes, licence, fits, isPrimary }: Props): ReactNode {
  const download = useStore(({ downloads }) => downloads.find((other) => other.uri === uri));
  const { state, receivedBytes = 0, totalBytes = 0, reason } = download ?? {};
  const isActive = state === "downloading" || state === "verifying";
  const detail = isActive ? (
    <span className="row">
      <progress aria-label={`Download of ${name}`} value={receivedBytes} max={totalBytes || 1} />
      {state === "verifying"
        ? "Checking the file…"
        : totalBytes
          ? `${formatBytes(receivedBytes)} of ${formatBytes(totalBytes)}`
          : "Connecting…"}
    </span>
  ) : (
    <>
      {note}
      {state === "failed" && (
        <p className="bad" role="alert">
          {reason}
        </p>
      )}
    </>
  );
  return (
    <Entry
      icon={Download}
      title={
        <>
          {name} <small>{bytes && `${formatBytes(bytes)} · ${licence}`}</small>
        </>
      }
      detail={detail}
    >
      {fits === false && <span className="badge caution">Too large for this machine</span>}
      <button
        type="button"
        className={isPrimary && !isActive ? "primary" : undefined}
        onClick={() => invoke(isActive ? "models.cancelDownload" : "models.download", { uri })}
      >
        {isActive ? "Cancel" : receivedBytes > 0 && state !== "done" ? "Resume" : "Download"}
        <span className="unseen"> {name}</span>
      </button>
    </Entry>
  );
}
