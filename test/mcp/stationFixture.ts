import { onTestFinished } from "vitest";
import { openWorkstation } from "../../src-main/workstation/openWorkstation.ts";
import { scratch } from "./hostFixture.ts";

/** A whole workstation, whose user approves every call. */
export function openStation(options) {
  const dataFolder = scratch();
  const station = openWorkstation({ dataFolder, ...options });
  const { invoke, close } = station;
  const events = [];
  station.subscribe((event) => {
    events.push(event);
    for (const { id } of event.approvals ?? [])
      void invoke("approvals.answer", { id, answer: { decision: "approve" } });
  });
  onTestFinished(close);
  return {
    ...{ invoke, events, dataFolder, close },
    async add(config) {
      await invoke("servers.save", { config });
      await station.serversSettled();
    },
    /** One turn in a new conversation. */
    async ask(text, settings = {}, toolChoice = "auto") {
      const { id: conversation } = await invoke("conversations.create", settings);
      const ended = new Promise((resolve) => station.subscribe(({ type }) => type === "turn.ended" && resolve()));
      await invoke("turns.start", { conversation, text, toolChoice });
      await ended;
      const { items } = await invoke("conversations.open", { conversation });
      const calls = items.filter(({ kind, server }) => kind === "call" && server);
      return {
        conversation,
        calls,
        answer: items.findLast(({ kind }) => kind === "step")?.text,
        story: items.map(tell).join("\n"),
      };
    },
  };
}

function tell({ kind, text, raw, offered, status, result, outcome, reason }) {
  if (kind === "step") return `model, with ${offered}: ${raw}`;
  return kind === "call" ? `${status}: ${result.slice(0, 400)}` : `${kind}: ${text ?? reason ?? outcome}`;
}
