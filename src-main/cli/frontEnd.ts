import type { Event } from "../protocol/events.ts";
import type { TurnSummary } from "./summarizeTurn.ts";

export type Prompt = { text: string; conversation?: string; toolChoice?: string };

/** How `run` talks: to a person, or to a program. It answers approvals and servers' questions itself. */
export type FrontEnd = {
  /** Resolves with nothing at the end of input. */
  nextPrompt(): Promise<Prompt | undefined>;
  onEvent(event: Event): void;
  onDone(summary: TurnSummary): void;
  /** Stops reading input, as if it had ended. */
  close(): void;
};
