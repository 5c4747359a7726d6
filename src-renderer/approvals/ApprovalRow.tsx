import { Braces, MessageSquareX, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Answer, Approval } from "../../src-main/protocol/permissions.ts";
import { markHidden } from "../../src-main/protocol/visible.ts";
import { Code } from "../controls/Code.tsx";
import { Diff } from "../controls/Diff.tsx";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { focusOnMount } from "../controls/focusOnMount.ts";
import { formatJson } from "../controls/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { SchemaForm } from "../controls/SchemaForm.tsx";
import { Scroller } from "../controls/Scroller.tsx";
import { Visible } from "../controls/Visible.tsx";
import { Explanation } from "./Explanation.tsx";

type Panel = "json" | "edit" | "note";
type Props = {
  approval: Approval;
  /** A single approval has its sentence as the dialog's title, and room for words on its buttons. */
  isAlone: boolean;
  /** The list has said once why all its calls ask. */
  isExplained: boolean;
  isArmed: boolean;
  outcome?: keyof typeof outcomes;
  stop: ReactNode;
  onAnswer(answer: Answer): Promise<void>;
};

const outcomes = { approve: "Approved", deny: "Denied", edit: "Edited", closed: "Answered" };
const panels = [
  { name: "json", icon: Braces, label: "Raw JSON" },
  { name: "edit", icon: Pencil, label: "Edit arguments" },
  { name: "note", icon: MessageSquareX, label: "Deny with a note" },
] as const;

export function ApprovalRow({ approval, isAlone, isExplained, isArmed, outcome, stop, onAnswer }: Props): ReactNode {
  const [chosenPanel, setPanel] = useState<Panel>();
  const panel = outcome ? undefined : chosenPanel;
  const { preview, server, tool } = approval;
  const closePanel = (): void => setPanel(undefined);

  const panelButtons = (approval.call === null ? [] : panels).map(({ name, icon: Icon, label }) => {
    const button = {
      "aria-pressed": panel === name,
      disabled: !isArmed,
      onClick: () => setPanel(panel === name ? undefined : name),
    };
    if (!isAlone) return <IconButton key={name} icon={Icon} label={label} {...button} />;
    return (
      <button key={name} type="button" className="ghost" {...button}>
        <Icon /> {label}
      </button>
    );
  });
  const answers = panel !== "edit" && panel !== "note" && (
    <>
      <button type="button" disabled={!isArmed} onClick={() => onAnswer({ decision: "deny" })}>
        Deny
      </button>
      <button
        type="button"
        className={isAlone ? "primary" : undefined}
        disabled={!isArmed}
        onClick={() => onAnswer({ decision: "approve" })}
      >
        Approve
      </button>
    </>
  );
  const explanation = !isExplained && <Explanation approval={approval} />;

  return (
    <li className="approval stack">
      {!isAlone && (
        <div className="row">
          <div className="grow">
            <div className="title">
              <Visible text={preview.title} />
            </div>
            {explanation}
          </div>
          {outcome ? (
            <span className={outcome === "approve" ? "badge good" : "badge"}>{outcomes[outcome]}</span>
          ) : (
            <>
              {panelButtons}
              {answers}
            </>
          )}
        </div>
      )}
      {preview.detail && (
        <Scroller className="detail">
          <Visible text={preview.detail} isProse />
        </Scroller>
      )}
      {preview.diff && <Diff diff={preview.diff} />}
      {isAlone && explanation}
      {isAlone && approval.call !== null && <div className="row wrap panels">{panelButtons}</div>}
      {panel === "json" && <Code text={markHidden(formatJson({ tool, server, arguments: approval.arguments }))} />}
      {panel === "edit" && (
        <SchemaForm
          schema={schemaOf(approval)}
          submit="Preview again"
          onCancel={closePanel}
          onSubmit={(values) => onAnswer({ decision: "edit", arguments: values })}
        />
      )}
      {panel === "note" && (
        <Form
          submit="Deny"
          onCancel={closePanel}
          onSubmit={(field) => onAnswer({ decision: "deny", note: field("note") })}
        >
          <Field label="Note for the model" hint="Say what it should do instead.">
            <input name="note" ref={focusOnMount} />
          </Field>
        </Form>
      )}
      {isAlone && answers && (
        <div className="actions">
          {stop}
          <span className="grow" />
          {answers}
        </div>
      )}
    </li>
  );
}

function schemaOf({ arguments: values }: Approval): { properties: Record<string, object>; required: string[] } {
  const properties = Object.entries(values).map(([name, value]) => [name, { type: typeof value, default: value }]);
  return { properties: Object.fromEntries(properties), required: Object.keys(values) };
}
