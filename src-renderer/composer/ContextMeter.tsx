import type { ReactNode } from "react";
import { useStore } from "../state/store.ts";

export function ContextMeter(): ReactNode {
  const step = useStore((state) =>
    state.page?.items.findLast((item) => item.kind === "step" && item.usage?.promptTokens),
  );
  if (step?.kind !== "step" || !step.usage || !step.contextSize) return null;
  const used = step.usage.promptTokens + step.usage.generatedTokens;
  const label = `Context: ${used.toLocaleString()} of ${step.contextSize.toLocaleString()} tokens. ${step.leftOut ?? ""}`;
  return (
    <small className="row context" title={label}>
      <meter aria-label={label} value={used} max={step.contextSize} />
      {Math.round((100 * used) / step.contextSize)}%{step.leftOut && <span className="caution">shortened</span>}
    </small>
  );
}
