import type { ToolChoice } from "../../src-main/protocol/conversations.ts";
import type { UserItem } from "../../src-main/protocol/items.ts";
import { openConversation } from "../conversations/conversationActions.ts";
import { invoke } from "../state/invoke.ts";
import { getState } from "../state/store.ts";

/** Runs a request of the open conversation again, in a new branch. */
export async function resend({ turn, text, attachments }: UserItem, toolChoice: ToolChoice): Promise<void> {
  const { page, thinking } = getState();
  if (!page) return;
  const branch = await invoke("conversations.branch", { conversation: page.conversation, turn });
  await openConversation(branch.id);
  await invoke("turns.start", { conversation: branch.id, text, attachments, toolChoice, thinking });
}
