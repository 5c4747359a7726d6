import type { ReactNode } from "react";
import type { ServerConfig } from "../../src-main/protocol/servers.ts";
import { Field } from "../controls/Field.tsx";
import { Fold } from "../controls/Fold.tsx";

type OAuth = Extract<ServerConfig["transport"], { url: string }>["oauth"];

const labels = {
  clientId: "Client ID",
  clientSecret: "Client secret",
  clientMetadataUrl: "Client metadata URL",
  callbackPort: "Callback port",
};

export function SignInFields({ oauth, onChange }: { oauth: OAuth; onChange(oauth: OAuth): void }): ReactNode {
  return (
    <Fold summary="Sign-in details, for a server that does not register apps by itself">
      <div className="pair">
        {(Object.keys(labels) as (keyof typeof labels)[]).map((name) => (
          <Field key={name} label={labels[name]}>
            <input
              type={name === "callbackPort" ? "number" : name === "clientSecret" ? "password" : "text"}
              value={oauth?.[name] ?? ""}
              onChange={({ target }) =>
                onChange({
                  ...oauth,
                  [name]: (name === "callbackPort" ? target.valueAsNumber : target.value) || undefined,
                })
              }
            />
          </Field>
        ))}
      </div>
    </Fold>
  );
}
