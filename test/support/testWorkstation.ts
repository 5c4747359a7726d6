import { onTestFinished } from "vitest";
import { openWorkstation } from "../../src-main/workstation/openWorkstation.ts";
import { scratchFolder } from "./scratchFolder.ts";
import { scriptedModel } from "./scriptedModel.ts";

export const approve = () => ({ decision: "approve" });
export const deny = () => ({ decision: "deny" });

/** A real workstation with a scripted model and one granted folder that holds `files`. */
export async function testWorkstation({ files = {}, script = [], remote = false, ...options } = {}) {
  const folder = scratchFolder(files);
  const dataFolder = options.dataFolder ?? scratchFolder();
  const model = scriptedModel(script, { onThisMachine: !remote });
  const workstation = openWorkstation({ model, ...options, dataFolder });
  onTestFinished(workstation.close);
  const { invoke, subscribe } = workstation;
  await invoke("grants.add", { path: folder, writable: true });
  await workstation.serversSettled();
  const { id: conversation } = await invoke("conversations.create", {});

  /**
   * Runs a turn. `answer(approval, index)` may return nothing, to leave a question open. `rounds` holds the approvals as
   * they were announced together, and `calls` only the model's calls.
   */
  async function turn(text, answer = deny, request = {}) {
    const id = request.conversation ?? conversation;
    const rounds = [];
    const ended = Promise.withResolvers();
    let asked = 0;
    let hasStarted = false;
    const unsubscribe = subscribe(async (event) => {
      hasStarted ||= event.type === "turn.started";
      if (event.type === "turn.ended" && event.conversation === id && hasStarted) ended.resolve();
      if (event.type !== "approvals.asked") return;
      rounds.push(event.approvals);
      try {
        for (const approval of event.approvals) {
          const given = await answer(approval, asked++);
          if (given) await invoke("approvals.answer", { id: approval.id, answer: given });
        }
      } catch (error) {
        ended.reject(error);
      }
    });
    const started = await invoke("turns.start", { conversation: id, text, ...request });
    await ended.promise.finally(unsubscribe);
    const page = await invoke("conversations.open", { conversation: id });
    const items = page.items.filter((item) => item.turn === started.turn);
    const calls = items.filter((item) => item.kind === "call" && item.step !== null);
    const statuses = calls.map((call) => call.status);
    return { ...started, items, calls, statuses, rounds, approvals: rounds.flat(), record: items.at(-1) };
  }

  return { ...workstation, folder, dataFolder, model, conversation, turn };
}
