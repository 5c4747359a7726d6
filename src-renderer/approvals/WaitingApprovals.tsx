import type { ReactNode } from "react";
import { Callout } from "../controls/Callout.tsx";
import { formatCount } from "../controls/format.ts";
import { setState, useStore } from "../state/store.ts";

/** The way back to approvals that were put off with Escape. */
export function WaitingApprovals(): ReactNode {
  const count = useStore(({ approvals, setAside }) => approvals.filter(({ id }) => setAside.includes(id)).length);
  if (count === 0) return null;
  return (
    <Callout
      tone="info"
      action={
        <button type="button" className="primary" onClick={() => setState({ setAside: [] })}>
          Review
        </button>
      }
    >
      Your answer is needed for {formatCount(count, "action")}.
    </Callout>
  );
}
