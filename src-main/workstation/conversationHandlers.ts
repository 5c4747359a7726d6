import type { CommandName, Handlers } from "../protocol/commands.ts";
import type { Conversation, SearchHit } from "../protocol/conversations.ts";
import { conversationAsMarkdown } from "./conversationAsMarkdown.ts";
import type { Turns } from "./openTurns.ts";
import type { Parts } from "./parts.ts";

export function conversationHandlers(
  { store, emit, models, engine }: Parts,
  turns: Turns,
): Handlers<Extract<CommandName, `conversations.${string}`> | "steps.prompt"> {
  const { conversations, items } = store;

  function announced(conversation: Conversation): Conversation {
    emit({ type: "conversation.saved", conversation });
    return conversation;
  }

  function recoverIfPossible(): void {
    try {
      turns.recover();
    } catch {
      // On a full disk a conversation can still be read, as it was left.
    }
  }

  function branch(id: string, turn: string): Conversation {
    const original = conversations.get(id);
    const history = items.all(id);
    const cut = history.findIndex((item) => item.turn === turn);
    if (cut === -1) throw new Error("That turn is not in this conversation.");
    const copy = conversations.create(original, id);
    for (const item of history.slice(0, cut)) items.save(copy.id, item);
    store.prompts.copyToBranch(id, copy.id);
    if (cut > 0 && conversations.holdsFileContent(id)) conversations.noteFileContent(copy.id);
    return copy;
  }

  return {
    "conversations.list": ({ before }) => conversations.list(before),
    "conversations.create": (settings) => announced(conversations.create(settings)),
    "conversations.update": ({ conversation, changes }) => void announced(conversations.update(conversation, changes)),
    "conversations.branch": ({ conversation, turn }) => announced(store.transaction(() => branch(conversation, turn))),
    "conversations.search": ({ query }) => {
      if (!query.trim()) return [];
      const hits = new Map<string, SearchHit>();
      for (const conversation of conversations.withTitleContaining(query.trim())) {
        hits.set(conversation.id, { conversation, snippet: "" });
      }
      for (const { conversation, snippet } of store.search(query)) {
        hits.set(conversation, { conversation: conversations.get(conversation), snippet });
      }
      return [...hits.values()];
    },
    "conversations.open": ({ conversation, before }) => {
      recoverIfPossible();
      const page = items.page(conversation, before);
      const live = turns.running.get(conversation)?.transcript;
      return {
        conversation: conversations.get(conversation),
        items: live ? page.items.map(live.withStreamed) : page.items,
        hasEarlier: page.hasEarlier,
      };
    },
    "conversations.delete": async ({ conversation }) => {
      const { journal } = await engine();
      await turns.stop(conversation);
      turns.recover();
      store.runningTurns.assertIdle(conversation);
      // The row goes last, so that a deletion which is cut short can be repeated. A branch may share a turn.
      await journal.forget(items.turnsOf(conversation).filter((turn) => items.conversationsWith(turn).length === 1));
      await models.forgetConversation(conversation);
      conversations.delete(conversation);
      emit({ type: "conversation.deleted", conversation });
    },
    "conversations.export": ({ conversation, format }) => {
      recoverIfPossible();
      const whole = { conversation: conversations.get(conversation), items: items.all(conversation) };
      return format === "json"
        ? JSON.stringify(whole, null, 2)
        : conversationAsMarkdown(whole.conversation, whole.items);
    },
    "steps.prompt": ({ step }) => {
      const prompt = store.prompts.get(step);
      if (prompt === undefined) throw new Error("This step ended before its prompt was saved.");
      return prompt;
    },
  };
}
