import type { ReactNode } from "react";
import { create } from "zustand";
import type { View } from "../../src-main/protocol/applyEvent.ts";
import type { Conversation, ToolChoice } from "../../src-main/protocol/conversations.ts";
import type { Attachment } from "../../src-main/protocol/items.ts";

export type SettingsPage = "models" | "servers" | "permissions" | "web" | "doctor";
export type Draft = { text: string; attachments: Attachment[]; toolChoice: ToolChoice };
export type ConversationSettings = Pick<Conversation, "instructions" | "foldersOff" | "serversOff">;

export type State = View & {
  screen: "starting" | "welcome" | "chat" | SettingsPage;
  /** Where the next page of conversations starts. The list may hold older ones, which a search led to. */
  listedUntil?: number;
  /** Unsent messages by conversation; "" is the one that does not exist yet. */
  drafts: Record<string, Draft>;
  /** What the next new conversation starts with. */
  newSettings: ConversationSettings;
  thinking: boolean;
  showsSidebar: boolean;
  inspectedTurn: string | null;
  /** Approvals that the user has put off. They keep waiting. */
  setAside: string[];
  dialog: ReactNode;
  notice: { text: string; tone: "info" | "error" } | null;
};

export const defaultSettings: ConversationSettings = { instructions: "", foldersOff: [], serversOff: [] };

export const useStore = create<State>(() => ({
  conversations: [],
  running: [],
  approvals: [],
  questions: [],
  grants: [],
  servers: [],
  model: { choice: null, name: "", onThisMachine: true, load: { state: "idle" } },
  downloads: [],
  page: null,
  streams: {},
  screen: "starting",
  drafts: {},
  newSettings: defaultSettings,
  thinking: false,
  showsSidebar: true,
  inspectedTurn: null,
  setAside: [],
  dialog: null,
  notice: null,
}));

export const { getState, setState } = useStore;

export const currentConversation = ({ conversations, page }: State): Conversation | undefined =>
  page ? conversations.find(({ id }) => id === page.conversation) : undefined;

export const currentSettings = (state: State): ConversationSettings => currentConversation(state) ?? state.newSettings;

export const isRunning = ({ running, page }: State): boolean => page !== null && running.includes(page.conversation);

export const showDialog = (dialog: ReactNode): void => setState({ dialog });

export const notify = (text: string, tone: "info" | "error" = "info"): void => setState({ notice: { text, tone } });
