import { PanelLeft, PanelRight } from "lucide-react";
import type { ReactNode } from "react";
import { WaitingApprovals } from "../approvals/WaitingApprovals.tsx";
import { Composer } from "../composer/Composer.tsx";
import { DropZone } from "../composer/DropZone.tsx";
import { IconButton } from "../controls/IconButton.tsx";
import { Branches } from "../conversations/Branches.tsx";
import { ConversationMenu } from "../conversations/ConversationMenu.tsx";
import { titleOf } from "../conversations/conversationActions.ts";
import { Inspector } from "../inspector/Inspector.tsx";
import { ModelPicker } from "../models/ModelPicker.tsx";
import { ModelProblem } from "../models/ModelProblem.tsx";
import { currentConversation, useStore } from "../state/store.ts";
import { Transcript } from "../transcript/Transcript.tsx";
import { EmptyConversation } from "../welcome/EmptyConversation.tsx";
import { runMenuAction } from "./runMenuAction.ts";

export function Chat(): ReactNode {
  const conversation = useStore(currentConversation);
  const inspectedTurn = useStore((state) => state.page && state.inspectedTurn);
  return (
    <>
      <main className="chat">
        <header className="bar">
          <IconButton icon={PanelLeft} label="Sidebar" onClick={() => runMenuAction("sidebar")} />
          <h1 className="clip">{titleOf(conversation)}</h1>
          {conversation && <ConversationMenu conversation={conversation} />}
          {conversation && <Branches conversation={conversation} />}
          <span className="grow" />
          <ModelPicker />
          <IconButton
            icon={PanelRight}
            label="Inspector"
            disabled={!conversation}
            aria-pressed={inspectedTurn !== null}
            onClick={() => runMenuAction("inspector")}
          />
        </header>
        {conversation ? <Transcript key={conversation.id} /> : <EmptyConversation />}
        <div className="column stack dock">
          <ModelProblem />
          <WaitingApprovals />
          <Composer />
        </div>
        <DropZone />
      </main>
      {inspectedTurn && <Inspector turn={inspectedTurn} />}
    </>
  );
}
