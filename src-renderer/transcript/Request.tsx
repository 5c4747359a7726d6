import { Pencil } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { UserItem } from "../../src-main/protocol/items.ts";
import { Attachments } from "../composer/Attachments.tsx";
import { Code } from "../controls/Code.tsx";
import { CopyButton } from "../controls/CopyButton.tsx";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { IconButton } from "../controls/IconButton.tsx";
import { isRunning, showDialog, useStore } from "../state/store.ts";
import { resend } from "./resend.ts";

export const Request = memo(({ request }: { request: UserItem }): ReactNode => {
  const isBusy = useStore(isRunning);
  const edit = (): void =>
    showDialog(
      <Dialog title="Edit and resend" isWide>
        <Form
          submit="Resend"
          onCancel={closeDialog}
          onSubmit={(field) => resend({ ...request, text: field("text") }, "auto").then(closeDialog)}
        >
          <Field
            label="Your message"
            hint="This starts a branch. The earlier conversation is kept, and no file change is undone."
          >
            <textarea name="text" className="tall" defaultValue={request.text} required data-first />
          </Field>
        </Form>
      </Dialog>,
    );
  return (
    <>
      <div className="row on-hover">
        <CopyButton text={request.text} label="Copy message" />
        <IconButton icon={Pencil} label="Edit and resend" disabled={isBusy} onClick={edit} />
      </div>
      <div className="bubble">
        <span className="unseen">You: </span>
        {request.text.length > 4000 ? <Code text={request.text} /> : <p dir="auto">{request.text}</p>}
        <Attachments attachments={request.attachments} />
      </div>
    </>
  );
});
