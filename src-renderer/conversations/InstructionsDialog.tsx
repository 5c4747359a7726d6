import type { ReactNode } from "react";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { currentSettings, useStore } from "../state/store.ts";
import { changeSettings } from "./conversationActions.ts";

export function InstructionsDialog(): ReactNode {
  const { instructions } = useStore(currentSettings);
  return (
    <Dialog title="Your instructions">
      <Form
        submit="Save"
        onCancel={closeDialog}
        onSubmit={(field) => changeSettings({ instructions: field("instructions") }).then(closeDialog)}
      >
        <Field
          label="Instructions for this conversation"
          hint="The model reads them before each request. Short ones work best."
        >
          <textarea
            name="instructions"
            className="tall"
            defaultValue={instructions}
            maxLength={20_000}
            placeholder="Answer briefly. Write dates as 2025-03-14."
            data-first
          />
        </Field>
      </Form>
    </Dialog>
  );
}
