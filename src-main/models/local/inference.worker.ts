import type { Delta, Message, ModelReply, ModelRequest } from "../../agent/model.ts";
import type { LoadedModel } from "../../protocol/models.ts";
import { takingTurns } from "../../protocol/takingTurns.ts";
import { type EngineOptions, loadEngine } from "./loadEngine.ts";
import { Session } from "./session.ts";
import { answerParent, type CallContext } from "./workerLink.ts";

const saveAfterIdleMilliseconds = 10_000;

let session: Session | undefined;
let sideSession: (() => Promise<Session>) | undefined;
const queued = takingTurns();
let idleTimer: NodeJS.Timeout | undefined;

/** There is one context, so requests take turns. */
function inTurn<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
  return queued(() => {
    clearTimeout(idleTimer);
    if (!session) throw new Error("No model is loaded.");
    return work(session);
  });
}

const methods = {
  async load(options: EngineOptions, { update }: CallContext<number>): Promise<LoadedModel> {
    const engine = await loadEngine(options, update);
    session = new Session(engine);
    let side: Session | undefined;
    sideSession = async () => (side ??= new Session(await engine.openSide()));
    return engine.loaded;
  },
  generate: (request: ModelRequest, { update, signal }: CallContext<Delta>): Promise<ModelReply> =>
    inTurn(async (current) => {
      signal.throwIfAborted();
      const reply = await current.generate(request, update, signal);
      idleTimer = setTimeout(() => inTurn((idle) => idle.save(64)), saveAfterIdleMilliseconds);
      return reply;
    }),
  prepare: (request: ModelRequest, { update, signal }: CallContext<number>): Promise<void> =>
    inTurn(async (current) => (signal.aborted ? undefined : current.prepare(request, signal, update))),
  aside: (messages: Message[], { signal }: CallContext<never>): Promise<ModelReply | undefined> =>
    inTurn(async (main) => {
      if (!main.knowsScriptOf(messages.at(-1)?.text ?? "")) return undefined;
      const request: ModelRequest = { messages, tools: [], toolChoice: "none", maxTokens: 10, stop: ["\n"] };
      return (await sideSession?.())?.generate(request, () => {}, signal);
    }),
  save: (): Promise<void> => inTurn((current) => current.save(1)),
  forget: (conversation: string): Promise<void> => {
    session?.forget(conversation);
    return inTurn(async () => {});
  },
};

export type InferenceWorker = typeof methods;
answerParent(methods);
