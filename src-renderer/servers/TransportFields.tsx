import type { ReactNode } from "react";
import type { ServerConfig } from "../../src-main/protocol/servers.ts";
import { Field } from "../controls/Field.tsx";
import { PairFields } from "./PairFields.tsx";
import { SignInFields } from "./SignInFields.tsx";

type Transport = ServerConfig["transport"];

export function TransportFields({
  transport,
  onChange,
}: {
  transport: Transport;
  onChange(transport: Transport): void;
}): ReactNode {
  const changeType = (type: Transport["type"]): void =>
    onChange(
      type === "stdio"
        ? { type, command: "", args: [], env: {} }
        : { url: "", headers: {}, ...(transport.type !== "stdio" && transport), type },
    );
  return (
    <>
      <div className="pair">
        <Field label="Kind">
          <select value={transport.type} onChange={({ target }) => changeType(target.value as Transport["type"])}>
            <option value="stdio">A program on this machine</option>
            <option value="http">Streamable HTTP</option>
            <option value="sse">SSE (legacy)</option>
          </select>
        </Field>
        {transport.type === "stdio" ? (
          <Field label="Command">
            <input
              required
              className="mono"
              value={transport.command}
              onChange={({ target }) => onChange({ ...transport, command: target.value })}
            />
          </Field>
        ) : (
          <Field label="URL">
            <input
              required
              className="mono"
              value={transport.url}
              onChange={({ target }) => onChange({ ...transport, url: target.value })}
            />
          </Field>
        )}
      </div>
      {transport.type === "stdio" ? (
        <>
          <div className="pair">
            <Field label="Arguments, one on each line">
              <textarea
                className="mono"
                defaultValue={transport.args.join("\n")}
                onChange={({ target }) => onChange({ ...transport, args: target.value.split("\n").filter(Boolean) })}
              />
            </Field>
            <Field label="Working folder (optional)">
              <input
                className="mono"
                value={transport.cwd ?? ""}
                onChange={({ target }) => onChange({ ...transport, cwd: target.value || undefined })}
              />
            </Field>
          </div>
          <PairFields
            key="env"
            noun="variable"
            legend="Environment"
            initial={transport.env}
            onChange={(env) => onChange({ ...transport, env })}
          />
        </>
      ) : (
        <>
          <PairFields
            key="headers"
            noun="header"
            legend="Headers"
            initial={transport.headers}
            onChange={(headers) => onChange({ ...transport, headers })}
          />
          <SignInFields oauth={transport.oauth} onChange={(oauth) => onChange({ ...transport, oauth })} />
        </>
      )}
    </>
  );
}
