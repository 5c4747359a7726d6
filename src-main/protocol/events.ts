import type { Conversation } from "./conversations.ts";
import type { Item } from "./items.ts";
import type { Download, ModelStatus } from "./models.ts";
import type { Approval, Grant } from "./permissions.ts";
import type { Question, ServerStatus } from "./servers.ts";

/** Events go out after the commit that they report. Deltas are not stored: the completed item is. */
export type Event =
  | { type: "conversation.saved"; conversation: Conversation }
  | { type: "conversation.deleted"; conversation: string }
  | { type: "turn.started"; conversation: string; turn: string }
  | { type: "turn.ended"; conversation: string; turn: string }
  | { type: "item.saved"; conversation: string; item: Item }
  | { type: "item.delta"; conversation: string; item: string; field: "text" | "thinking"; text: string }
  /** The calls of one step arrive together. */
  | { type: "approvals.asked"; approvals: Approval[] }
  | { type: "approval.resolved"; id: string }
  | { type: "question.asked"; question: Question }
  | { type: "question.resolved"; id: string }
  | { type: "grants.changed"; grants: Grant[] }
  | { type: "servers.changed"; servers: ServerStatus[] }
  | { type: "model.changed"; model: ModelStatus }
  | { type: "download.changed"; download: Download };

export type Emit = (event: Event) => void;

/** All that a view needs in order to start following events. */
export type Snapshot = {
  /** The most recent page. */
  conversations: Conversation[];
  /** The conversations with a running turn. */
  running: string[];
  approvals: Approval[];
  questions: Question[];
  grants: Grant[];
  servers: ServerStatus[];
  model: ModelStatus;
  downloads: Download[];
};
