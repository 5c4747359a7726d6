import type { ReactNode } from "react";
import type { CallItem } from "../../src-main/protocol/items.ts";
import { markHidden } from "../../src-main/protocol/visible.ts";
import { Code } from "../controls/Code.tsx";
import { Diff } from "../controls/Diff.tsx";
import { Facts } from "../controls/Facts.tsx";
import { Fold } from "../controls/Fold.tsx";
import { formatDuration, formatJson } from "../controls/format.ts";
import { useStore } from "../state/store.ts";
import { ResultDisplay } from "./ResultDisplay.tsx";

export function CallDetail({ call }: { call: CallItem }): ReactNode {
  const step = useStore((state) => state.page?.items.find(({ id }) => id === call.step));
  const isLookUp = call.step === null;
  return (
    <>
      <Facts
        facts={{
          Tool: <code>{markHidden(call.tool)}</code>,
          Server: call.server && markHidden(call.server),
          "Asked for by": isLookUp ? "Deskhand, to show the model what your request names" : "The model",
          Took: call.milliseconds !== undefined && formatDuration(call.milliseconds),
        }}
      />
      {call.preview?.diff && <Diff diff={call.preview.diff} />}
      <Code label="Arguments" text={markHidden(formatJson(call.arguments))} />
      {call.result && <Code label="Result" text={call.result} />}
      <ResultDisplay displays={call.display.filter(({ type }) => isLookUp || type === "link" || type === "json")} />
      {step?.kind === "step" && (
        <Fold summary="Raw model output">
          <Code text={step.raw} />
        </Fold>
      )}
    </>
  );
}
