import type { ReactNode } from "react";
import { markHidden, markHiddenInLine } from "../../src-main/protocol/visible.ts";

/** Text that a decision rests on: whole, with invisible and direction-changing characters marked. Prose keeps its line breaks and tabs. */
export function Visible({ text, isProse }: { text: string; isProse?: boolean }): ReactNode {
  return <span className="visible">{isProse ? markHidden(text) : markHiddenInLine(text)}</span>;
}
