import type { ReactNode } from "react";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Form } from "../controls/Form.tsx";
import { Radios } from "../controls/Radios.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { showDialog } from "../state/store.ts";

const rights = {
  read: { label: "Read only", hint: "The model can read and search what is in it." },
  write: { label: "Read and write", hint: "It can also propose changes, each for you to approve." },
};

type Props = { path: string; reason?: string; suggested?: keyof typeof rights };

export function GrantDialog({ path, reason, suggested = "read" }: Props): ReactNode {
  return (
    <Dialog title="Grant this folder">
      <Form
        submit="Grant"
        onCancel={closeDialog}
        onSubmit={(field) => invoke("grants.add", { path, writable: field("rights") === "write" }).then(closeDialog)}
      >
        {reason && <p>{reason}</p>}
        <p className="detail">
          <Visible text={path} />
        </p>
        <Radios name="rights" label="What the model may do there" options={rights} initial={suggested} />
      </Form>
    </Dialog>
  );
}

export async function pickFolderToGrant(): Promise<void> {
  const [path] = await invoke("desktop.pick", { kind: "folder" });
  if (path) showDialog(<GrantDialog path={path} suggested="write" />);
}
