import { type ReactNode, useState } from "react";
import type { ServerConfig, ServerEnvironment } from "../../src-main/protocol/servers.ts";
import { closeDialog, Dialog } from "../controls/Dialog.tsx";
import { Field } from "../controls/Field.tsx";
import { Form } from "../controls/Form.tsx";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { AccessFields } from "./AccessFields.tsx";
import { commandOf, readsAllGrants } from "./describeServer.ts";
import { TransportFields } from "./TransportFields.tsx";

type Props = { initial: ServerConfig; environment: ServerEnvironment; isSaved?: boolean; onSaved?(name: string): void };

/** Asks in one step for all that a server needs. */
export function ServerDialog({ initial, environment, isSaved, onSaved }: Props): ReactNode {
  const [config, setConfig] = useState(initial);
  const { name, transport, access } = config;
  const change = (changes: Partial<ServerConfig>): void => setConfig({ ...config, ...changes });
  const preset = environment.presets.find(({ id }) => id === config.preset);
  const save = async (): Promise<void> => {
    await invoke("servers.save", {
      config: isSaved ? config : { ...config, enabled: true },
      replaces: isSaved ? initial.name : undefined,
    });
    closeDialog();
    onSaved?.(name);
  };
  return (
    <Dialog title={isSaved ? "Edit server" : `Add ${preset?.title ?? "a server"}`} isWide>
      <Form submit={isSaved ? "Save" : "Add and start"} onCancel={closeDialog} onSubmit={save}>
        <Field label="Name">
          <input required maxLength={100} value={name} onChange={({ target }) => change({ name: target.value })} />
        </Field>
        {preset && transport.type === "stdio" ? (
          preset.needs.map(({ env, label, secret }) => (
            <Field key={env} label={label}>
              <input
                required
                type={secret ? "password" : "text"}
                value={transport.env[env] ?? ""}
                onChange={({ target }) =>
                  change({ transport: { ...transport, env: { ...transport.env, [env]: target.value } } })
                }
              />
            </Field>
          ))
        ) : (
          <TransportFields transport={transport} onChange={(transport) => change({ transport })} />
        )}
        {transport.type === "stdio" && (
          <>
            {transport.command && (
              <div className="field">
                <strong>This will run</strong>
                <p className="detail">
                  <Visible text={commandOf(config)} />
                </p>
              </div>
            )}
            <AccessFields
              access={access}
              hasAllGrants={readsAllGrants(config)}
              problem={environment.confinementProblem}
              onChange={(access) => change({ access })}
            />
          </>
        )}
      </Form>
    </Dialog>
  );
}
