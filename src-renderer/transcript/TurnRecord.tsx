import { RotateCw, ScanSearch, Wrench } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { RecordItem } from "../../src-main/protocol/items.ts";
import { Callout } from "../controls/Callout.tsx";
import { CopyButton } from "../controls/CopyButton.tsx";
import { formatCount } from "../controls/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { isRunning, setState, useStore } from "../state/store.ts";
import { Changes } from "./Changes.tsx";
import { resend } from "./resend.ts";
import { useTurnItems } from "./useTurnItems.ts";

const endings = {
  failed: { tone: "error", fallback: "The turn failed." },
  stopped: { tone: "info", fallback: "You stopped this turn." },
  interrupted: { tone: "warning", fallback: "Deskhand closed during this turn. Nothing was run again." },
} as const;

export const TurnRecord = memo(({ record }: { record: RecordItem }): ReactNode => {
  const items = useTurnItems(record.turn);
  const isBusy = useStore(isRunning);
  const request = items.find((item) => item.kind === "user");
  const answer = items.findLast((item) => item.kind === "step")?.text;
  const modelCalled = items.some((item) => item.kind === "call" && item.step !== null);
  const hasEffects = record.changes.length + record.irreversible.length > 0;
  const ending = record.outcome === "completed" ? undefined : endings[record.outcome];
  const ran = `The model ran ${record.callsRun === 0 ? "no tool" : formatCount(record.callsRun, "call")}`;
  return (
    <>
      {ending && <Callout tone={ending.tone}>{record.reason ?? ending.fallback}</Callout>}
      {hasEffects && <Changes record={record} />}
      <div className="row footer">
        <small>{hasEffects ? ran : `${ran} · nothing changed`}</small>
        {answer && <CopyButton text={answer} label="Copy answer" />}
        {request && (
          <IconButton icon={RotateCw} label="Retry" disabled={isBusy} onClick={() => resend(request, "auto")} />
        )}
        <IconButton
          icon={ScanSearch}
          label="Inspect this turn"
          onClick={() => setState({ inspectedTurn: record.turn })}
        />
        {request && !modelCalled && !ending && (
          <button
            type="button"
            className="ghost on-hover small"
            disabled={isBusy}
            onClick={() => resend(request, "required")}
          >
            <Wrench /> Run again with a tool required
          </button>
        )}
      </div>
    </>
  );
});
