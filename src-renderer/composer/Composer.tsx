import "./composer.css";
import { ArrowUp, Brain, NotebookPen, Square } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { IconButton } from "../controls/IconButton.tsx";
import { InstructionsDialog } from "../conversations/InstructionsDialog.tsx";
import { runMenuAction } from "../shell/runMenuAction.ts";
import { invoke } from "../state/invoke.ts";
import { currentSettings, isRunning, setState, showDialog, useStore } from "../state/store.ts";
import { AttachMenu } from "./AttachMenu.tsx";
import { Attachments } from "./Attachments.tsx";
import { ContextMeter } from "./ContextMeter.tsx";
import { changeDraft, currentDraft, sendDraft } from "./draft.ts";
import { MessageBox } from "./MessageBox.tsx";
import { SourceSwitches } from "./SourceSwitches.tsx";
import { ToolChoicePicker } from "./ToolChoicePicker.tsx";

export function Composer(): ReactNode {
  const conversation = useStore((state) => state.page?.conversation);
  const { text, attachments } = useStore(currentDraft);
  const { instructions } = useStore(currentSettings);
  const isBusy = useStore(isRunning);
  const hasModel = useStore(({ model }) => model.choice !== null);
  const canThink = useStore(({ model: { load } }) => !("loaded" in load) || load.loaded.canThink);
  const thinking = useStore((state) => state.thinking);
  const canSend = hasModel && !isBusy && text.trim() !== "";

  useEffect(() => {
    if (!canSend) return;
    // Reading ahead is only a head start: the turn itself reports whatever is wrong.
    const timer = setTimeout(() => invoke("turns.prepare", { conversation, draft: text }).catch(() => {}), 400);
    return () => clearTimeout(timer);
  }, [canSend, conversation, text]);

  return (
    <div className="composer">
      <Attachments
        attachments={attachments}
        onRemove={(removed) => changeDraft({ attachments: attachments.filter((other) => other !== removed) })}
      />
      <MessageBox onSend={() => canSend && sendDraft()} />
      <div className="row controls">
        <AttachMenu />
        <SourceSwitches />
        <ToolChoicePicker />
        {canThink && (
          <IconButton
            icon={Brain}
            label="Think first"
            aria-pressed={thinking}
            onClick={() => setState({ thinking: !thinking })}
          />
        )}
        <IconButton
          icon={NotebookPen}
          label="Your instructions"
          className={instructions ? "active" : ""}
          onClick={() => showDialog(<InstructionsDialog />)}
        />
        <span className="grow" />
        <ContextMeter />
        {isBusy ? (
          <button
            key="stop"
            type="button"
            className="icon stop"
            aria-label="Stop"
            title="Stop"
            onClick={() => runMenuAction("stop")}
          >
            <Square />
          </button>
        ) : (
          <button
            type="button"
            className="icon primary"
            aria-label="Send"
            title="Send"
            disabled={!canSend}
            onClick={sendDraft}
          >
            <ArrowUp />
          </button>
        )}
      </div>
    </div>
  );
}
