import { CornerLeftUp, GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import type { Conversation } from "../../src-main/protocol/conversations.ts";
import { Choice } from "../controls/Choice.tsx";
import { formatTime } from "../controls/format.ts";
import { Popover } from "../controls/Popover.tsx";
import { useStore } from "../state/store.ts";
import { openConversation, titleOf } from "./conversationActions.ts";

export function Branches({ conversation: { id, branchOf } }: { conversation: Conversation }): ReactNode {
  const branches = useStore((state) => state.conversations).filter(
    (other) => other.id !== id && other.branchOf !== null && [id, branchOf].includes(other.branchOf),
  );
  if (!branchOf && branches.length === 0) return null;
  return (
    <Popover
      label="Branches"
      face={
        <>
          <GitBranch /> Branches
        </>
      }
    >
      {branchOf && (
        <Choice icon={CornerLeftUp} onClick={() => openConversation(branchOf)}>
          The conversation before this branch
        </Choice>
      )}
      {branches.map((branch) => (
        <Choice
          key={branch.id}
          icon={GitBranch}
          note={formatTime(branch.updatedAt)}
          onClick={() => openConversation(branch.id)}
        >
          {titleOf(branch)}
        </Choice>
      ))}
    </Popover>
  );
}
