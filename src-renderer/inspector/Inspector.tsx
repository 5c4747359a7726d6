import "./inspector.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { CallItem, StepItem } from "../../src-main/protocol/items.ts";
import { markHidden } from "../../src-main/protocol/visible.ts";
import { Await } from "../controls/Await.tsx";
import { Callout } from "../controls/Callout.tsx";
import { Code } from "../controls/Code.tsx";
import { Facts } from "../controls/Facts.tsx";
import { Fold } from "../controls/Fold.tsx";
import { formatCount, formatDuration } from "../controls/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { Scroller } from "../controls/Scroller.tsx";
import { setState } from "../state/store.ts";
import { useCommand } from "../state/useCommand.ts";
import { useTurnItems } from "../transcript/useTurnItems.ts";

export function Inspector({ turn }: { turn: string }): ReactNode {
  const items = useTurnItems(turn);
  const steps = items.filter((item) => item.kind === "step");
  const errorsOf = (step?: StepItem): CallItem[] =>
    items.filter((item) => item.kind === "call").filter((call) => call.step === step?.id && call.status === "error");
  return (
    <aside className="inspector" aria-label="Inspector">
      <div className="bar">
        <h2 className="grow">Inspector</h2>
        <IconButton icon={X} label="Close the inspector" onClick={() => setState({ inspectedTurn: null })} />
      </div>
      <Scroller className="steps">
        <p className="clip muted">{items.find((item) => item.kind === "user")?.text}</p>
        {steps.length === 0 && <p className="empty">The model has not been asked anything in this turn.</p>}
        {steps.map((step, index) => (
          <section key={step.id} className="stack">
            <h3 className="row">
              Step {index + 1} {errorsOf(steps[index - 1]).length > 0 && <span className="badge caution">Retry</span>}
            </h3>
            <StepDetail step={step} />
            {errorsOf(step).map((call) => (
              <Callout key={call.id} tone="warning">
                <code>{markHidden(call.tool)}</code> went back to the model: {call.result.slice(0, 600)}
              </Callout>
            ))}
          </section>
        ))}
      </Scroller>
    </aside>
  );
}

function StepDetail({ step }: { step: StepItem }): ReactNode {
  const { usage, milliseconds, offered } = step;
  return (
    <>
      <Facts
        facts={{
          Prompt: usage && formatCount(usage.promptTokens, "token"),
          Evaluated: usage && formatCount(usage.evaluatedTokens, "token"),
          Generated: usage && formatCount(usage.generatedTokens, "token"),
          Took: milliseconds !== undefined && formatDuration(milliseconds),
          "Left out": step.leftOut ?? "Nothing",
        }}
      />
      <div>
        <Fold summary={`${formatCount(offered.length, "tool")} in view`}>
          <code>{markHidden(offered.join(", "))}</code>
        </Fold>
        <Fold summary="Exact prompt">
          <Prompt step={step} />
        </Fold>
        <Fold summary="Raw model output">
          <Code text={step.raw} />
        </Fold>
      </div>
    </>
  );
}

function Prompt({ step }: { step: StepItem }): ReactNode {
  const prompt = useCommand("steps.prompt", { step: step.id }, step.status);
  return <Await loaded={prompt}>{(text) => <Code text={text} />}</Await>;
}
