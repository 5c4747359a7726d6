import "./approvals.css";
import { CircleStop, Hand } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Answer, Approval } from "../../src-main/protocol/permissions.ts";
import { Dialog } from "../controls/Dialog.tsx";
import { useArmed } from "../controls/useArmed.ts";
import { Visible } from "../controls/Visible.tsx";
import { titleOf } from "../conversations/conversationActions.ts";
import { invoke } from "../state/invoke.ts";
import { setState, useStore } from "../state/store.ts";
import { ApprovalRow } from "./ApprovalRow.tsx";
import { Explanation } from "./Explanation.tsx";

/** Shows the waiting approvals of one conversation at a time. */
export function ApprovalDialog(): ReactNode {
  const approvals = useStore((state) => state.approvals);
  const setAside = useStore((state) => state.setAside);
  const first = approvals.find(({ id }) => !setAside.includes(id));
  if (!first) return null;
  const { conversation } = first;
  const waiting = approvals.filter((approval) => approval.conversation === conversation);
  return <ApprovalList key={conversation} conversation={conversation} waiting={waiting} />;
}

const placeOf = ({ call, id }: Approval): string => call ?? id;

function ApprovalList({ conversation, waiting }: { conversation: string; waiting: Approval[] }): ReactNode {
  const known = useStore((state) => state.conversations.find(({ id }) => id === conversation));
  const isElsewhere = useStore((state) => state.page?.conversation !== conversation);
  // An answered row keeps its place, so that no other row slides under the pointer.
  const [rows, setRows] = useState(waiting);
  const [decisions, setDecisions] = useState<Record<string, Answer["decision"]>>({});
  if (waiting.some((approval) => !rows.includes(approval))) {
    setRows([...new Map([...rows, ...waiting].map((approval) => [placeOf(approval), approval])).values()]);
  }
  const isArmed = useArmed(rows.map(({ id }) => id).join());
  const only = rows.length === 1 ? rows[0] : undefined;
  const shared =
    !only &&
    new Set(rows.map(({ server, reason, undoable }) => [server, reason, undoable].join())).size === 1 &&
    rows[0];

  const answer = async ({ id }: Approval, answer: Answer): Promise<void> => {
    await invoke("approvals.answer", { id, answer });
    setDecisions((decisions) => ({ ...decisions, [id]: answer.decision }));
  };
  const answerRest = (decision: "approve" | "deny"): unknown =>
    Promise.all(waiting.map((approval) => answer(approval, { decision })));
  const rest = waiting.length === rows.length ? `all ${waiting.length}` : `the other ${waiting.length}`;
  const putOff = (): void => setState(({ setAside }) => ({ setAside: [...setAside, ...waiting.map(({ id }) => id)] }));
  const stop = known && (
    <button type="button" className="ghost" disabled={!isArmed} onClick={() => invoke("turns.stop", { conversation })}>
      <CircleStop /> Stop the turn
    </button>
  );

  return (
    <Dialog
      isWide
      caption={
        <>
          <Hand className="accent" /> Needs your approval{known && isElsewhere && ` in “${titleOf(known)}”`}
        </>
      }
      title={only ? <Visible text={only.preview.title} /> : `${rows.length} actions`}
      onClose={putOff}
    >
      {shared && <Explanation approval={shared} />}
      <ul className={only ? "approvals" : "approvals list"}>
        {rows.map((approval) => (
          <ApprovalRow
            key={approval.id}
            approval={approval}
            isAlone={approval === only}
            isExplained={Boolean(shared)}
            isArmed={isArmed}
            outcome={waiting.includes(approval) ? undefined : (decisions[approval.id] ?? "closed")}
            stop={approval === only && stop}
            onAnswer={(given) => answer(approval, given)}
          />
        ))}
      </ul>
      {!only && (
        <div className="actions">
          {stop}
          <span className="grow" />
          <button type="button" disabled={!isArmed} onClick={() => answerRest("deny")}>
            Deny {rest}
          </button>
          <button type="button" className="primary" disabled={!isArmed} onClick={() => answerRest("approve")}>
            Approve {rest}
          </button>
        </div>
      )}
    </Dialog>
  );
}
