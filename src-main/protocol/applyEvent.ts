import type { Event, Snapshot } from "./events.ts";
import type { Item } from "./items.ts";

/** The loaded part of one conversation, oldest first. */
export type Page = { conversation: string; items: Item[]; hasEarlier: boolean };

export type View = Snapshot & {
  page: Page | null;
  /** What each unfinished step has written so far, by item. Kept for all conversations, since deltas are not stored. */
  streams: Record<string, { text: string; thinking: string }>;
};

/** Pure. Every event but a delta can be applied twice without harm, so a view may subscribe before its snapshot. */
export function applyEvent(view: View, event: Event): View {
  switch (event.type) {
    case "conversation.saved": {
      const conversations = upsert(view.conversations, [event.conversation], "id");
      return { ...view, conversations: conversations.sort((a, b) => b.updatedAt - a.updatedAt) };
    }
    case "conversation.deleted":
      return {
        ...view,
        conversations: view.conversations.filter(({ id }) => id !== event.conversation),
        running: view.running.filter((id) => id !== event.conversation),
        page: view.page?.conversation === event.conversation ? null : view.page,
      };
    case "turn.started":
      return { ...view, running: [...new Set([...view.running, event.conversation])] };
    case "turn.ended":
      return { ...view, running: view.running.filter((id) => id !== event.conversation) };
    case "item.saved": {
      const { item } = event;
      const { [item.id]: _finished, ...streams } = view.streams;
      if (item.kind === "step" && item.status === "streaming") {
        streams[item.id] = { text: item.text, thinking: item.thinking };
      }
      const page = view.page?.conversation === event.conversation ? withItem(view.page, item) : view.page;
      return { ...view, streams, page };
    }
    case "item.delta": {
      const stream = { text: "", thinking: "", ...view.streams[event.item] };
      stream[event.field] += event.text;
      return { ...view, streams: { ...view.streams, [event.item]: stream } };
    }
    case "approvals.asked":
      return { ...view, approvals: upsert(view.approvals, event.approvals, "id") };
    case "approval.resolved":
      return { ...view, approvals: view.approvals.filter(({ id }) => id !== event.id) };
    case "question.asked":
      return { ...view, questions: upsert(view.questions, [event.question], "id") };
    case "question.resolved":
      return { ...view, questions: view.questions.filter(({ id }) => id !== event.id) };
    case "grants.changed":
      return { ...view, grants: event.grants };
    case "servers.changed":
      return { ...view, servers: event.servers };
    case "model.changed":
      return { ...view, model: event.model };
    case "download.changed":
      return { ...view, downloads: upsert(view.downloads, [event.download], "uri") };
  }
}

function withItem(page: Page, item: Item): Page {
  const isOnEarlierPage = page.hasEarlier && item.createdAt < (page.items[0]?.createdAt ?? 0);
  return isOnEarlierPage ? page : { ...page, items: upsert(page.items, [item], "id") };
}

/** A known entry keeps its place; a new one goes last. */
export function upsert<Entry>(entries: Entry[], changed: Entry[], key: keyof Entry): Entry[] {
  return [...new Map([...entries, ...changed].map((entry) => [entry[key], entry])).values()];
}
