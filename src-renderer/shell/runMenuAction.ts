import { flushSync } from "react-dom";
import type { MenuAction } from "../../src-main/protocol/desktop.ts";
import { exportConversation, openConversation, startNewConversation } from "../conversations/conversationActions.ts";
import { pickFolderToGrant } from "../permissions/GrantDialog.tsx";
import { invoke } from "../state/invoke.ts";
import { currentConversation, getState, setState } from "../state/store.ts";

export function runMenuAction(action: MenuAction): void {
  const state = getState();
  const conversation = currentConversation(state);
  const openNeighbour = (step: number): unknown => {
    const neighbour = state.conversations[state.conversations.findIndex(({ id }) => id === conversation?.id) + step];
    return neighbour && openConversation(neighbour.id);
  };
  const actions: Record<MenuAction, () => unknown> = {
    newConversation: startNewConversation,
    search: () => {
      flushSync(() => setState({ screen: "chat", showsSidebar: true }));
      document.getElementById("search")?.focus();
    },
    next: () => openNeighbour(1),
    previous: () => openNeighbour(-1),
    grantFolder: pickFolderToGrant,
    export: () => conversation && exportConversation(conversation, "markdown"),
    stop: () => conversation && invoke("turns.stop", { conversation: conversation.id }),
    sidebar: () => setState({ showsSidebar: !state.showsSidebar }),
    inspector: () => setState({ inspectedTurn: state.inspectedTurn ? null : (state.page?.items.at(-1)?.turn ?? null) }),
    settings: () => setState({ screen: "models" }),
    doctor: () => setState({ screen: "doctor" }),
  };
  if (state.screen !== "starting") actions[action]();
}
