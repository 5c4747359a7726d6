import type { Invoke } from "../protocol/commands.ts";
import { messageOf } from "../protocol/errors.ts";
import type { CallItem } from "../protocol/items.ts";
import { markHiddenInLine } from "../protocol/visible.ts";
import { askApproval, askQuestion } from "./askInTerminal.ts";
import type { FrontEnd } from "./frontEnd.ts";
import { openTerminal } from "./openTerminal.ts";

export function terminalFrontEnd(invoke: Invoke): FrontEnd {
  const terminal = openTerminal();
  const open = new Map<string, AbortController>();
  let questions = Promise.resolve();
  let conversation: string | undefined;
  let streaming = "";
  let loadState = "";

  /** Questions take turns at the keyboard. One that is withdrawn gives up its turn. */
  function enqueue<Reply>(
    id: string,
    ask: (signal: AbortSignal) => Promise<Reply>,
    send: (reply: Reply) => unknown,
  ): void {
    const controller = new AbortController();
    const { signal } = controller;
    open.set(id, controller);
    questions = questions
      .then(async () => {
        if (signal.aborted) return;
        const reply = await ask(signal);
        if (!signal.aborted) await send(reply);
      })
      .catch((error) => {
        terminal.line(messageOf(error), "red");
        if (conversation) invoke("turns.stop", { conversation }).catch(() => {});
      });
  }

  function showCall({ status, preview, tool, result }: CallItem): void {
    if (status === "waiting" || status === "running") return;
    const title = markHiddenInLine(preview?.title ?? tool);
    if (status === "ok") terminal.line(`✓ ${title}`, "dim");
    else
      terminal.line(`✗ ${title}: ${status === "error" ? result.split("\n", 1)[0]?.slice(0, 300) : status}`, "yellow");
  }

  return {
    close: terminal.close,
    async nextPrompt() {
      await questions;
      for (;;) {
        const text = await terminal.read("> ");
        if (text === undefined) return undefined;
        if (text.trim()) return { text };
      }
    },
    onDone({ outcome, reason, changes, irreversible, conversation: id }) {
      for (const change of changes) terminal.line(markHiddenInLine(change), "green");
      for (const title of irreversible) terminal.line(`Cannot be undone: ${markHiddenInLine(title)}`, "dim");
      const ending = irreversible.length > 0 ? "Conversation" : "Nothing changed. Conversation";
      if (id) terminal.line(`${changes.length > 0 ? "To revert: deskhand undo" : ending} ${id}`, "dim");
      if (outcome !== "completed") console.error(markHiddenInLine(`The turn ${outcome}. ${reason ?? ""}`));
      conversation = undefined;
    },
    onEvent(event) {
      switch (event.type) {
        case "turn.started":
          conversation = event.conversation;
          return;
        case "model.changed": {
          const { state } = event.model.load;
          if (conversation && state === "loading" && loadState !== state) console.error(`Loading ${event.model.name}…`);
          loadState = state;
          return;
        }
        case "item.delta": {
          const stream = `${event.item} ${event.field}`;
          if (stream !== streaming) terminal.endLine();
          streaming = stream;
          return terminal.write(event.text, event.field === "thinking" ? "dim" : []);
        }
        case "item.saved":
          if (event.item.kind === "call") showCall(event.item);
          return;
        case "approvals.asked":
          for (const approval of event.approvals) {
            const { id } = approval;
            enqueue(
              id,
              (signal) => askApproval(terminal, approval, signal),
              (answer) => invoke("approvals.answer", { id, answer }),
            );
          }
          return;
        case "question.asked": {
          const { id } = event.question;
          return enqueue(
            id,
            (signal) => askQuestion(terminal, event.question, signal),
            (reply) => invoke("questions.reply", { id, reply }),
          );
        }
        case "approval.resolved":
        case "question.resolved":
          open.get(event.id)?.abort();
          open.delete(event.id);
      }
    },
  };
}
