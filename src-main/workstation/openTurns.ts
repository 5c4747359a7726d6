import { createGate } from "../agent/gate.ts";
import { closingItems } from "../agent/gateRecord.ts";
import type { Model } from "../agent/model.ts";
import type { Tool } from "../agent/tool.ts";
import type { TurnEnding } from "../agent/turn.ts";
import type { Handlers } from "../protocol/commands.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Item, RecordItem, UserItem } from "../protocol/items.ts";
import { askBeforeSending } from "./askBeforeSending.ts";
import { type LiveTranscript, openTranscript } from "./openTranscript.ts";
import type { Parts } from "./parts.ts";

type Request = Parameters<Handlers["turns.start"]>[0];
type Ending = Pick<RecordItem, "outcome" | "reason" | "usage">;
type Running = { controller: AbortController; transcript: LiveTranscript; ended: Promise<void> };

export type Turns = {
  start(request: Request): { turn: string };
  /** Resolves once the turn, if this process is running one, has its record. */
  stop(conversation: string): Promise<void>;
  /** Has the model read ahead. Nothing waits on it, and a failure is left for the turn to meet. */
  prepare(conversation?: string, draft?: string): void;
  /** Gives a record to each turn whose process has died. */
  recover(): void;
  running: ReadonlyMap<string, Running>;
};

const crashed: Ending = {
  outcome: "interrupted",
  reason: "Deskhand ended, or could not save, during this turn. Nothing was run again.",
};

export function openTurns(parts: Parts): Turns {
  const { store, emit, models } = parts;
  const running = new Map<string, Running>();

  function saveAll(conversation: string, items: Item[]): Item[] {
    for (const item of items) store.items.save(conversation, item);
    return items;
  }

  function announceEnd(conversation: string, turn: string, items: Item[]): void {
    for (const item of items) emit({ type: "item.saved", conversation, item });
    emit({ type: "turn.ended", conversation, turn });
  }

  function recover(): void {
    const recovered = store.runningTurns.endAbandoned((conversation, turn) => {
      const items = saveAll(conversation, closingItems(turn, store.items.ofTurn(conversation, turn), crashed));
      return { conversation, turn, items };
    });
    for (const { conversation, turn, items } of recovered) announceEnd(conversation, turn, items);
  }

  async function play(request: Request, turn: string, model: Model, live: Omit<Running, "ended">): Promise<TurnEnding> {
    const { conversation, toolChoice, thinking } = request;
    const { controller, transcript } = live;
    const signal = AbortSignal.any([controller.signal, parts.closing]);
    const engine = await parts.engine();
    const { tools, ...files } = engine.toolbox(conversation);
    const helpers: Tool[] = [];
    let refusal: string | undefined;
    const ending = await engine.agent().run({
      id: turn,
      conversation,
      instructions: store.conversations.get(conversation).instructions,
      model: askBeforeSending(parts, model, {
        conversation,
        hasHistory: transcript.items().some((item) => item.turn !== turn),
        onRefused(reason) {
          refusal = reason;
          controller.abort();
        },
      }),
      gate: createGate({
        conversation,
        turn,
        signal,
        tools: () => [...tools(), ...helpers],
        checkArguments: engine.checkArguments,
        ask: parts.approvals.ask,
        holdsFileContent: () => store.conversations.holdsFileContent(conversation),
        noteFileContent: () => store.conversations.noteFileContent(conversation),
        redact: parts.mcp.redact,
        save: transcript.save,
      }),
      tools: tools(),
      addTools: (tools) => helpers.push(...tools),
      ...files,
      transcript,
      toolChoice,
      thinking,
      signal,
    });
    return refusal ? { ...ending, outcome: "stopped", reason: refusal } : ending;
  }

  function end(conversation: string, turn: string, transcript: LiveTranscript, ending: Ending): Item[] {
    const ofTurn = transcript.items().filter((item) => item.turn === turn);
    const items = ofTurn.map(transcript.withStreamed);
    try {
      return store.runningTurns.end(conversation, () => saveAll(conversation, closingItems(turn, items, ending)));
    } catch (error) {
      // The user still learns the cause. In the database the turn stays open, until `recover` can close it.
      return closingItems(turn, items, { ...ending, outcome: "failed", reason: messageOf(error) });
    }
  }

  function start(request: Request): { turn: string } {
    const { conversation, text, attachments } = request;
    const { title } = store.conversations.get(conversation);
    const model = models.current();
    const turn = crypto.randomUUID();
    const item: UserItem = { kind: "user", id: crypto.randomUUID(), turn, createdAt: Date.now(), text, attachments };
    recover();
    let transcript!: LiveTranscript;
    const release = store.runningTurns.start(conversation, turn, () => {
      store.items.save(conversation, item);
      store.conversations.touch(conversation);
      if (!title) store.conversations.update(conversation, { title: titleFrom(text) });
      if (attachments.length > 0) store.conversations.noteFileContent(conversation);
      transcript = openTranscript(parts, conversation);
    });
    const live = { controller: new AbortController(), transcript };
    const ended = play(request, turn, model, live)
      .catch((error): Ending => ({ outcome: "failed", reason: messageOf(error) }))
      .then((ending) => {
        // Withdraws any question that a failure left open.
        live.controller.abort();
        const closing = end(conversation, turn, transcript, ending);
        release();
        running.delete(conversation);
        announceEnd(conversation, turn, closing);
      });
    running.set(conversation, { ...live, ended });
    emit({ type: "conversation.saved", conversation: store.conversations.get(conversation) });
    emit({ type: "turn.started", conversation, turn });
    emit({ type: "item.saved", conversation, item });
    return { turn };
  }

  async function prepare(conversation: string | undefined, draft: string): Promise<void> {
    const model = models.current();
    if (!model.onThisMachine || !model.prepare) return;
    const engine = await parts.engine();
    if (running.size > 0 || parts.closing.aborted) return;
    const { tools, ...files } = engine.toolbox(conversation);
    const instructions = conversation ? store.conversations.get(conversation).instructions : "";
    const history = conversation ? store.items.all(conversation) : [];
    const setting = { conversation, instructions, model, tools: tools(), ...files };
    await engine.agent().prepare(setting, history, draft, parts.mcp.redact);
  }

  return {
    running,
    recover,
    start,
    prepare: (conversation, draft = "") => void prepare(conversation, draft).catch(() => {}),
    async stop(conversation) {
      const turn = running.get(conversation);
      turn?.controller.abort();
      await turn?.ended;
    },
  };
}

function titleFrom(request: string): string {
  const characters = [...request.trim().slice(0, 400).replace(/\s+/g, " ")];
  return characters.length > 60 ? `${characters.slice(0, 59).join("").trimEnd()}…` : characters.join("");
}
