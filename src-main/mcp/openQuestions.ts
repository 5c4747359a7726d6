import { randomUUID } from "node:crypto";
import type { Emit } from "../protocol/events.ts";
import type { Question, QuestionReply } from "../protocol/servers.ts";

export type Asked = { message: string } & (
  | { mode: "form"; schema: Record<string, unknown>; check(content: object): string | undefined }
  | { mode: "url"; url: string }
);

export type Questions = {
  list(): Question[];
  /** An abort cancels the question. */
  ask(server: string, asked: Asked, signal: AbortSignal): Promise<QuestionReply>;
  /** Accepting a question about a page opens that page. */
  reply(id: string, reply: QuestionReply): Promise<void>;
};

const mostOpenQuestions = 10;

/** The questions that servers have put to the user. */
export function openQuestions(emit: Emit, openUrl: (url: string) => unknown): Questions {
  const open = new Map<string, { question: Question; asked: Asked; settle(reply: QuestionReply): void }>();
  const list = (): Question[] => [...open.values()].map(({ question }) => question);
  return {
    list,
    async ask(server, asked, signal) {
      if (signal.aborted || list().filter((other) => other.server === server).length >= mostOpenQuestions)
        return { action: "cancel" };
      const id = randomUUID();
      const { message } = asked;
      const question: Question =
        asked.mode === "url" ? { ...asked, id, server } : { id, server, message, mode: "form", schema: asked.schema };
      return new Promise((resolve) => {
        const settle = (reply: QuestionReply): void => {
          if (open.delete(id)) emit({ type: "question.resolved", id });
          resolve(reply);
        };
        open.set(id, { question, asked, settle });
        signal.addEventListener("abort", () => settle({ action: "cancel" }));
        emit({ type: "question.asked", question });
      });
    },
    async reply(id, { action, content = {} }) {
      const entry = open.get(id);
      if (!entry) throw new Error("The server is no longer waiting for this answer.");
      const { asked, settle } = entry;
      if (action !== "accept") return settle({ action });
      if (asked.mode === "url") {
        await openUrl(asked.url);
        return settle({ action });
      }
      const fault = asked.check(content);
      if (fault) throw new Error(`The answer does not fit the form: ${fault.replace(/\bdata\/?/g, "").trim()}.`);
      settle({ action, content });
    },
  };
}
