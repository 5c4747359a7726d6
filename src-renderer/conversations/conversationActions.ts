import { flushSync } from "react-dom";
import { upsert } from "../../src-main/protocol/applyEvent.ts";
import type { Conversation } from "../../src-main/protocol/conversations.ts";
import { invoke } from "../state/invoke.ts";
import { type ConversationSettings, getState, notify, setState } from "../state/store.ts";

export const titleOf = (conversation?: Conversation): string => conversation?.title || "New conversation";

export const focusComposer = (): void => document.getElementById("message")?.focus();

export function startNewConversation(): void {
  flushSync(() => setState({ screen: "chat", page: null, inspectedTurn: null }));
  focusComposer();
}

export async function openConversation(id: string): Promise<void> {
  if (getState().page?.conversation === id) return setState({ screen: "chat" });
  // Set first, so that items saved while the page is on its way are not missed.
  setState({ screen: "chat", page: { conversation: id, items: [], hasEarlier: false }, inspectedTurn: null });
  await loadPage(id);
}

/** Puts the page that ends at `before`, or the newest one, in front of the items in view. */
export async function loadPage(id: string, before?: string): Promise<void> {
  const { conversation, items, hasEarlier } = await invoke("conversations.open", { conversation: id, before });
  const { page, conversations } = getState();
  if (page?.conversation !== id || (before && page.items[0]?.id !== before)) return;
  if (!conversations.some((known) => known.id === id)) addConversations([conversation]);
  setState({ page: { ...page, items: upsert(items, page.items, "id"), hasEarlier } });
}

export async function loadOlderConversations(): Promise<void> {
  const before = getState().listedUntil;
  if (before === undefined) return;
  setState({ listedUntil: undefined });
  const older = await invoke("conversations.list", { before });
  addConversations(older);
  setState({ listedUntil: older.at(-1)?.updatedAt });
}

function addConversations(added: Conversation[]): void {
  setState({ conversations: upsert(getState().conversations, added, "id").sort((a, b) => b.updatedAt - a.updatedAt) });
}

export async function changeSettings(changes: Partial<ConversationSettings>): Promise<void> {
  const { page, newSettings } = getState();
  if (page) await invoke("conversations.update", { conversation: page.conversation, changes });
  else setState({ newSettings: { ...newSettings, ...changes } });
}

export async function exportConversation(conversation: Conversation, format: "markdown" | "json"): Promise<void> {
  const text = await invoke("conversations.export", { conversation: conversation.id, format });
  const name = `${titleOf(conversation).slice(0, 60)}.${format === "json" ? "json" : "md"}`;
  if (await invoke("desktop.save", { name, text })) notify("The conversation was exported.");
}
