import type { Attachment } from "../../src-main/protocol/items.ts";
import { openConversation } from "../conversations/conversationActions.ts";
import { invoke } from "../state/invoke.ts";
import { type Draft, defaultSettings, getState, type State, setState } from "../state/store.ts";

const emptyDraft: Draft = { text: "", attachments: [], toolChoice: "auto" };

export const currentDraft = ({ drafts, page }: State): Draft => drafts[page?.conversation ?? ""] ?? emptyDraft;

export const addressOf = (attachment: Attachment): string =>
  attachment.type === "file" ? attachment.path : attachment.uri;

export function changeDraft(changes: Partial<Draft>): void {
  setState((state) => ({
    drafts: { ...state.drafts, [state.page?.conversation ?? ""]: { ...currentDraft(state), ...changes } },
  }));
}

export function attach(attachment: Attachment): void {
  const others = currentDraft(getState()).attachments.filter((other) => addressOf(other) !== addressOf(attachment));
  changeDraft({ attachments: [...others, attachment] });
}

/** The draft is put back if its turn does not start. */
export async function sendDraft(): Promise<void> {
  const state = getState();
  const draft = currentDraft(state);
  changeDraft(emptyDraft);
  try {
    const conversation = state.page?.conversation ?? (await invoke("conversations.create", state.newSettings)).id;
    await openConversation(conversation);
    if (!state.page) setState({ newSettings: defaultSettings });
    await invoke("turns.start", { conversation, ...draft, thinking: state.thinking });
  } catch (error) {
    changeDraft(draft);
    throw error;
  }
}
