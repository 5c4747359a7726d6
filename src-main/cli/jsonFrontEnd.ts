import { createInterface } from "node:readline";
import { z } from "zod";
import type { Invoke } from "../protocol/commands.ts";
import { messageOf } from "../protocol/errors.ts";
import { answerSchema } from "../protocol/permissions.ts";
import { questionReplySchema } from "../protocol/servers.ts";
import type { FrontEnd, Prompt } from "./frontEnd.ts";
import { createQueue } from "./queue.ts";
import { summarizeCall } from "./summarizeTurn.ts";

const lineSchema = z.union([
  z.looseObject({ id: z.string() }).refine((line) => !("prompt" in line)),
  z.object({ prompt: z.string(), conversation: z.string().optional(), toolChoice: z.string().optional() }),
]);

export function printJson(line: { type: string } & Record<string, unknown>): void {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

export function jsonFrontEnd(invoke: Invoke): FrontEnd {
  const prompts = createQueue<Prompt>();
  /** How to answer each open question. Whatever is not a valid answer refuses. */
  const open = new Map<string, (line: unknown) => Promise<void>>();
  let inputHasEnded = false;

  const complain = (error: unknown): void => printJson({ type: "error", message: messageOf(error) });

  function awaitAnswer(id: string, answer: (line: unknown) => Promise<void>): void {
    open.set(id, answer);
    if (inputHasEnded) answer(undefined).catch(complain);
  }

  async function readLine(text: string): Promise<void> {
    if (!text.trim()) return;
    const line = lineSchema.safeParse(JSON.parse(text)).data;
    if (!line) throw new Error('Each line must be {"prompt":"..."} or {"id":"...","decision":"..."}.');
    if (!("id" in line)) return prompts.push({ ...line, text: line.prompt });
    const answer = open.get(line.id);
    if (!answer) throw new Error(`Nothing with the id "${line.id}" is waiting for an answer.`);
    await answer(line);
  }

  const input = createInterface({ input: process.stdin })
    .on("line", (text) => readLine(text).catch(complain))
    .on("close", () => {
      inputHasEnded = true;
      prompts.end();
      for (const answer of open.values()) answer(undefined).catch(complain);
    });

  return {
    nextPrompt: prompts.take,
    close: () => input.close(),
    onDone: (summary) => printJson({ type: "done", ...summary }),
    onEvent(event) {
      switch (event.type) {
        case "turn.started":
          return printJson({ ...event, type: "started" });
        case "item.delta":
          return printJson({ type: event.field, text: event.text });
        case "item.saved": {
          const { item } = event;
          if (item.kind !== "call" || item.status === "waiting" || item.status === "running") return;
          return printJson({ type: item.step === null ? "lookup" : "call", ...summarizeCall(item) });
        }
        case "approvals.asked":
          for (const { preview, ...approval } of event.approvals) {
            const { id } = approval;
            const text = [preview.title, preview.detail, preview.diff].filter(Boolean).join("\n");
            printJson({ type: "approval", ...approval, preview: text });
            awaitAnswer(id, (line) =>
              invoke("approvals.answer", { id, answer: answerSchema.catch({ decision: "deny" }).parse(line) }),
            );
          }
          return;
        case "question.asked": {
          const { id } = event.question;
          printJson({ type: "question", ...event.question });
          return awaitAnswer(id, (line) =>
            invoke("questions.reply", { id, reply: questionReplySchema.catch({ action: "cancel" }).parse(line) }),
          );
        }
        case "approval.resolved":
        case "question.resolved":
          open.delete(event.id);
      }
    },
  };
}
