import type { ReactNode } from "react";
import type { ModelLibrary } from "../../src-main/protocol/models.ts";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { invoke } from "../state/invoke.ts";
import { notify, useStore } from "../state/store.ts";

export function EndpointForm({ suggested }: { suggested: ModelLibrary["suggestedEndpoint"] }): ReactNode {
  const choice = useStore(({ model }) => model.choice);
  const initial = choice?.type === "endpoint" ? choice : suggested;
  const use = async (field: (name: string) => string): Promise<void> => {
    const name = field("name").trim();
    await invoke("models.choose", {
      choice: { type: "endpoint", url: field("url"), name },
      apiKey: field("key") || undefined,
    });
    notify(`Deskhand now uses ${name}.`);
  };
  return (
    <Form submit="Use this endpoint" onSubmit={use}>
      <div className="pair">
        <Field label="Base URL">
          <input name="url" type="url" required defaultValue={initial.url} placeholder="http://127.0.0.1:11434/v1" />
        </Field>
        <Field label="Model name">
          <input name="name" required defaultValue={initial.name} placeholder="qwen3:4b" />
        </Field>
      </div>
      <Field
        label="API key (optional)"
        hint={
          suggested.hasKey
            ? `Left empty, OPENAI_API_KEY is used for ${suggested.url}.`
            : "Left empty, a key saved for this address is kept."
        }
      >
        <input name="key" type="password" />
      </Field>
    </Form>
  );
}
