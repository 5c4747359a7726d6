import { doneWord } from "../agent/contextBudget.ts";
import type { Message, ModelRequest } from "../agent/model.ts";
import type { Item } from "../protocol/items.ts";
import { fileNames, webAddresses } from "./words.ts";

/** A file that the request names and that no call has touched, in a turn in which the model has only read. */
export function unmadeFile(items: Item[]): string | undefined {
  const request = items.find((item) => item.kind === "user")?.text ?? "";
  const calls = items.filter((item) => item.kind === "call");
  const onlyRead = calls.every(({ status, effect }) => status === "ok" && effect !== "write");
  if (!onlyRead || calls.every(({ step }) => step === null)) return undefined;
  const seen = JSON.stringify(calls.map((call) => [call.arguments, call.result.slice(0, 8000)])).toLowerCase();
  const names = request.slice(0, 4000).replace(webAddresses, "").match(fileNames) ?? [];
  return names.find((name) => !seen.includes(name.toLowerCase()));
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
    hints: { callWeight: 8, sources: [reminder, answer] },
  };
}
