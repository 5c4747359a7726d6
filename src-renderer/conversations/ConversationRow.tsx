import { GitBranch, Hand, LoaderCircle } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { SearchHit } from "../../src-main/protocol/conversations.ts";
import { useStore } from "../state/store.ts";
import { ConversationMenu } from "./ConversationMenu.tsx";
import { openConversation, titleOf } from "./conversationActions.ts";

type Props = SearchHit & { isCurrent: boolean; isTabStop: boolean };

export const ConversationRow = memo(({ conversation, snippet, isCurrent, isTabStop }: Props): ReactNode => {
  const { id } = conversation;
  const activity = useStore(({ approvals, running }) =>
    approvals.some((approval) => approval.conversation === id) ? "waiting" : running.includes(id) && "running",
  );
  // A menu is built only for rows that the user has reached.
  const [wasReached, setReached] = useState(false);
  return (
    <li className="conversation" onPointerEnter={() => setReached(true)} onFocus={() => setReached(true)}>
      <button
        type="button"
        className="open"
        aria-current={isCurrent && "page"}
        tabIndex={isTabStop ? 0 : -1}
        onClick={() => openConversation(id)}
      >
        {conversation.branchOf && <GitBranch aria-label="Branch" />}
        <span className="grow">
          <span className="clip">{titleOf(conversation)}</span>
          {snippet && <small>{snippet}</small>}
        </span>
        {activity === "waiting" && <Hand className="accent" aria-label="Waiting for you" />}
        {activity === "running" && <LoaderCircle className="spin" aria-label="Working" />}
      </button>
      {wasReached && <ConversationMenu conversation={conversation} />}
    </li>
  );
});
