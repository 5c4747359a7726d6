import type { ReactNode } from "react";
import { markHidden, markHiddenInLine } from "../../src-main/protocol/visible.ts";

/** Text that a decision rests on: whole, with invisible and direction-changing characters marked. Prose keeps its line breaks and tabs. */
export function Visible({ text, isProse }: { text: string; isProse?: boolean }): ReactNode {
  const parts = (isProse ? markHidden(text) : markHiddenInLine(text)).split(/(⟨U\+\w+⟩)/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts are known only by their places
  const marked = parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
  return <span className="visible">{marked}</span>;
}
