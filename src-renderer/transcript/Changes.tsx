import { FilePen, TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { RecordItem } from "../../src-main/protocol/items.ts";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Form } from "../controls/Form.tsx";
import { formatCount } from "../controls/format.ts";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { getState, isRunning, showDialog, useStore } from "../state/store.ts";

/** What a turn really changed. When the model says nothing after its writes, this is the answer. */
export function Changes({ record: { turn, changes, irreversible, undone } }: { record: RecordItem }): ReactNode {
  const isBusy = useStore(isRunning);
  return (
    <div className="changes">
      {changes.length > 0 && (
        <div className={undone ? "undone" : undefined}>
          <div className="row">
            {undone ? <Undo2 /> : <FilePen className="accent" />}
            <strong className="grow">
              {formatCount(changes.length, "change")} {undone ? "undone" : "to your files"}
            </strong>
            {!undone && (
              <button type="button" disabled={isBusy} onClick={() => undo(turn, false)}>
                <Undo2 /> Undo
              </button>
            )}
          </div>
          <Sentences sentences={changes} />
        </div>
      )}
      {irreversible.length > 0 && (
        <div>
          <div className="row">
            <TriangleAlert className="caution" /> <strong>Cannot be undone</strong>
          </div>
          <Sentences sentences={irreversible} />
        </div>
      )}
    </div>
  );
}

function Sentences({ sentences }: { sentences: string[] }): ReactNode {
  return (
    <ul>
      {sentences.map((sentence, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the same sentence can occur twice
        <li key={index}>
          <Visible text={sentence} />
        </li>
      ))}
    </ul>
  );
}

async function undo(turn: string, force: boolean): Promise<void> {
  const { conflicts } = await invoke("turns.undo", { conversation: getState().page?.conversation ?? "", turn, force });
  if (conflicts.length === 0 || force) return closeDialog();
  showDialog(
    <Dialog title="Undo would overwrite later changes">
      <Form submit="Undo anyway" tone="danger" onCancel={closeDialog} onSubmit={() => undo(turn, true)}>
        <Sentences sentences={conflicts} />
        <p className="muted">Nothing has been undone yet.</p>
      </Form>
    </Dialog>,
  );
}
