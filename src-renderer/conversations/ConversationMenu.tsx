import { Ellipsis, FileJson, FileText, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Conversation } from "../../src-main/protocol/conversations.ts";
import { Choice } from "../controls/Choice.tsx";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Form } from "../controls/Form.tsx";
import { Popover } from "../controls/Popover.tsx";
import { invoke } from "../state/invoke.ts";
import { showDialog } from "../state/store.ts";
import { exportConversation, titleOf } from "./conversationActions.ts";

export function ConversationMenu({ conversation }: { conversation: Conversation }): ReactNode {
  const target = { conversation: conversation.id };
  const rename = (): void =>
    showDialog(
      <Dialog title="Rename conversation">
        <Form
          submit="Rename"
          onCancel={closeDialog}
          onSubmit={(field) =>
            invoke("conversations.update", { ...target, changes: { title: field("title") } }).then(closeDialog)
          }
        >
          <input
            name="title"
            aria-label="Title"
            defaultValue={conversation.title}
            maxLength={200}
            required
            data-first
            onFocus={({ target }) => target.select()}
          />
        </Form>
      </Dialog>,
    );
  const remove = (): void =>
    showDialog(
      <Dialog title={`Delete “${titleOf(conversation)}”?`}>
        <Form
          submit="Delete"
          tone="danger"
          onCancel={closeDialog}
          onSubmit={() => invoke("conversations.delete", target).then(closeDialog)}
        >
          <p className="muted">
            Its messages and cached state are removed for good. Your files stay as they are, and its changes to them can
            no longer be undone.
          </p>
        </Form>
      </Dialog>,
    );
  return (
    <Popover label="Conversation actions" className="ghost icon" face={<Ellipsis />}>
      <Choice icon={Pencil} onClick={rename}>
        Rename…
      </Choice>
      <Choice icon={FileText} onClick={() => exportConversation(conversation, "markdown")}>
        Export as Markdown…
      </Choice>
      <Choice icon={FileJson} onClick={() => exportConversation(conversation, "json")}>
        Export as JSON…
      </Choice>
      <hr />
      <Choice icon={Trash2} onClick={remove}>
        Delete…
      </Choice>
    </Popover>
  );
}
