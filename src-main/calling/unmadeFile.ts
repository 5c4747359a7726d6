import { doneWord } from "../agent/contextBudget.ts";
import type { Message, ModelRequest } from "../agent/model.ts";
import type { Evidence } from "./evidenceOf.ts";

/** A file that the request names and that no call has touched, in a turn in which the model has only read. */
export function unmadeFile({ calls, mentions }: Evidence): string | undefined {
  const onlyRead = calls.every(({ status, effect }) => status === "ok" && effect !== "write");
  if (!onlyRead || calls.every(({ step }) => step === null)) return undefined;
  return mentions.find(({ kind }) => kind === "newFile")?.text;
}

/** A small model often says in its answer what it was asked to save. This gives it the chance to save it after all. */
export function withReminder(request: ModelRequest, answer: string, file: string): ModelRequest {
  const reminder = `If I asked you to save that as ${file}, create the file now. If not, say "${doneWord}"`;
  const exchange: Message[] = [
    { role: "assistant", text: answer, calls: [] },
    { role: "user", text: reminder },
  ];
  return {
    ...request,
    messages: [...request.messages, ...exchange],
    hints: {
      callWeight: 8,
      sources: [
        { text: reminder, weight: 8 },
        { text: answer, weight: 3 },
      ],
    },
  };
}
