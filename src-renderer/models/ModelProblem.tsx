import type { ReactNode } from "react";
import { Callout } from "../controls/Callout.tsx";
import { setState, useStore } from "../state/store.ts";

/** Shown above the composer whenever the model stands in the way of a good answer. */
export function ModelProblem(): ReactNode {
  const { choice, load, check } = useStore((state) => state.model);
  const downloading = useStore(({ downloads }) =>
    downloads.find(({ state }) => state === "downloading" || state === "verifying"),
  );
  const action = (
    <button type="button" onClick={() => setState({ screen: "models" })}>
      Choose a model
    </button>
  );
  if (load.state === "failed")
    return (
      <Callout tone="error" action={action}>
        {load.reason}
      </Callout>
    );
  if (choice)
    return (
      check?.advice && (
        <Callout tone="warning" action={action}>
          {check.advice}
        </Callout>
      )
    );
  if (!downloading)
    return (
      <Callout tone="info" action={action}>
        Deskhand needs a model before it can answer.
      </Callout>
    );
  const { receivedBytes, totalBytes } = downloading;
  return (
    <Callout tone="info" action={<progress aria-label="Download" value={receivedBytes} max={totalBytes || 1} />}>
      Your model is downloading. You can send a message once it is here.
    </Callout>
  );
}
