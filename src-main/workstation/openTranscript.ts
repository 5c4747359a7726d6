import type { Transcript } from "../agent/turn.ts";
import type { Item } from "../protocol/items.ts";
import type { Parts } from "./parts.ts";

export type LiveTranscript = Transcript & {
  /** A step that is still streaming, with what it has written so far; any other item as it is. */
  withStreamed(item: Item): Item;
};

export function openTranscript({ store, emit }: Parts, conversation: string): LiveTranscript {
  const items = store.items.all(conversation);
  const streamed = new Map<string, { text: string; thinking: string }>();
  return {
    items: () => items,
    save(item) {
      store.items.save(conversation, item);
      const index = items.findLastIndex(({ id }) => id === item.id);
      items[index === -1 ? items.length : index] = item;
      if (item.kind === "step") streamed.set(item.id, { text: item.text, thinking: item.thinking });
      emit({ type: "item.saved", conversation, item });
    },
    stream(step, delta) {
      const soFar = streamed.get(step);
      if (soFar) soFar[delta.field] += delta.text;
      emit({ type: "item.delta", conversation, item: step, ...delta });
    },
    savePrompt: (step, prompt) => store.prompts.save(conversation, step, prompt),
    withStreamed: (item) =>
      item.kind === "step" && item.status === "streaming" ? { ...item, ...streamed.get(item.id) } : item,
  };
}
