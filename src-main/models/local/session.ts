import { randomUUID } from "node:crypto";
import type { Token } from "node-llama-cpp";
import {
  type Delta,
  joinReplies,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  PromptTooLongError,
} from "../../agent/model.ts";
import { isFiller } from "../../calling/isFiller.ts";
import { ReplyReader } from "../../calling/replyReader.ts";
import { uses } from "../../calling/techniques.ts";
import { decode } from "./decode.ts";
import { CopyGuesser } from "./guess.ts";
import type { Engine } from "./loadEngine.ts";
import { sharedLength } from "./promptCache.ts";

/** The worker notices Stop between batches, so on a CPU they are kept short. */
const batchTokens = { cpu: 256, gpu: 2048 };
/** A prompt's last tokens go into the decoder's first batch, up to this many. */
const leftToDecoder = 256;
/** No request waits for fewer tokens than this to be saved. */
const worthSaving = 256;
const smallestReply = 16;
const longestReply = 8192;

/** One model's context: evaluates only what is new in each prompt, and keeps what it has evaluated. One call at a time. */
export class Session {
  private readonly engine: Engine;
  private readonly guesser?: CopyGuesser;
  /** Whose tokens are in memory; undefined when they are not to be saved. */
  private owner: string | null | undefined;
  private readonly forgotten = new Set<string | null | undefined>([undefined]);

  constructor(engine: Engine) {
    this.engine = engine;
    if (!engine.sequence.needsCheckpoints && uses("guessing"))
      this.guesser = new CopyGuesser(engine.loaded.gpu ? 0.15 : 0.35);
  }

  async generate(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<ModelReply> {
    const { declined, ...reply } = await this.write(request, onDelta, signal);
    // A model that chose "no tool" still owes an answer.
    return declined
      ? joinReplies(reply, await this.generate({ ...request, toolChoice: "none" }, onDelta, signal))
      : reply;
  }

  private async write(
    request: ModelRequest,
    onDelta: (delta: Delta) => void,
    signal: AbortSignal,
  ): Promise<ModelReply & { declined: boolean }> {
    const { sequence, vocabulary, format } = this.engine;
    const { dialect } = format;
    const { text: prompt, tokens } = this.render(request);
    const room = sequence.contextSize - tokens.length - smallestReply;
    if (room < smallestReply) throw new PromptTooLongError(tokens.length, sequence.contextSize);
    const begun = [...tokens, ...vocabulary.tokenize(request.start ?? "")];
    const reused = await this.evaluate(request, begun, signal, () => {});
    const sent = { text: "", thinking: "" };
    const send = (state: typeof sent): void => {
      for (const field of ["thinking", "text"] as const) {
        if (state[field].length > sent[field].length) onDelta({ field, text: state[field].slice(sent[field].length) });
        sent[field] = state[field];
      }
    };
    const {
      reader,
      raw,
      finish,
      doubts,
      forks,
      tokens: generatedTokens,
    } = await decode({
      sequence,
      vocabulary,
      dialect,
      guesser: this.guesser,
      request,
      prompt: tokens,
      fixedTokens: request.fixedMessages && this.lengthBefore(request, request.fixedMessages, tokens),
      reader: ReplyReader.start(dialect, request, prompt, format.canThink && request.thinking === true),
      maxTokens: Math.min(request.maxTokens ?? longestReply, room),
      onProgress: ({ state }) => send(state),
      signal,
    });
    const { state } = reader;
    const field = state.phase === "thinking" ? "thinking" : "text";
    send({ ...state, [field]: state[field] + state.held });

    const { complete, cutOff } = reader.calls(doubts);
    const mayDecline = dialect.answerCue !== undefined && request.toolChoice === "auto";
    const calls: ModelCall[] = complete
      .filter((call) => !(mayDecline && isFiller(call, request.messages)))
      .map((call) => ({ id: randomUUID(), ...call }));
    if (cutOff && finish === "length") {
      const name =
        request.tools.map((tool) => tool.name).sort((a, b) => raw.lastIndexOf(b) - raw.lastIndexOf(a))[0] ?? "";
      calls.push({ id: randomUUID(), name, arguments: {}, malformed: "The call was cut off before its end." });
    }
    const usage = {
      promptTokens: tokens.length,
      evaluatedTokens: Math.max(0, Math.min(tokens.length, sequence.nextTokenIndex) - reused),
      generatedTokens,
    };
    const declined = state.phase === "calls" && calls.length === 0 && finish === "complete" && !sent.text;
    return { ...sent, calls, finish, prompt: vocabulary.readable(prompt), raw, usage, forks, declined };
  }

  /** Evaluates a request whose last message is still being typed. */
  async prepare(request: ModelRequest, signal: AbortSignal, onProgress: (progress: number) => void): Promise<void> {
    const { sequence } = this.engine;
    const { tokens } = this.render(request);
    if (tokens.length >= sequence.contextSize - smallestReply) return;
    const typed = tokens.slice(
      0,
      this.lengthBefore(request, request.messages.length - 1, tokens, request.messages.at(-1)?.text),
    );
    await this.evaluate(request, typed, signal, onProgress, 0);
  }

  /** Saves the state in memory if at least `tokens` of it are not on disk. */
  async save(tokens: number): Promise<void> {
    const { sequence, cache } = this.engine;
    if (cache && !this.forgotten.has(this.owner) && cache.unsaved(sequence.contextTokens) >= tokens)
      await cache.save(this.owner ?? null);
  }

  /** A model that must spell a script out byte by byte has hardly read any of it. */
  knowsScriptOf(text: string): boolean {
    const letters = text.match(/(?!\p{sc=Latin})\p{L}/gu) ?? [];
    return this.engine.vocabulary.tokenize(letters.join("")).length <= 1.3 * letters.length + 2;
  }

  /** Makes sure that a deleted conversation's state is not written again. */
  forget(conversation: string): void {
    this.forgotten.add(conversation);
  }

  private render(request: ModelRequest): { text: string; tokens: Token[] } {
    const { vocabulary, format } = this.engine;
    const text = format.render({
      ...request,
      messages: vocabulary.defuse(request.messages),
      tools: vocabulary.defuse(request.tools),
    });
    return { text, tokens: vocabulary.tokenizePrompt(text) };
  }

  /** How many of the prompt's tokens depend only on its first `count` messages and on the `next` one's start. */
  private lengthBefore(request: ModelRequest, count: number, tokens: Token[], next = ""): number {
    const messages = [...request.messages.slice(0, count), { role: "user" as const, text: `${next}\u0001` }];
    return sharedLength(this.render({ ...request, messages }).tokens, tokens);
  }

  /** Evaluates all but the last `leave` tokens or so, which the decoder takes into its first batch. Returns how many were there already. */
  private async evaluate(
    request: ModelRequest,
    tokens: Token[],
    signal: AbortSignal,
    onProgress: (progress: number) => void,
    leave = 1,
  ): Promise<number> {
    const { sequence, cache, loaded } = this.engine;
    const wanted = tokens.slice(0, tokens.length - leave);
    const owner = request.conversation ?? null;
    const dropped = sequence.nextTokenIndex - sharedLength(sequence.contextTokens, wanted);
    const isDropping = dropped >= worthSaving && (owner === null || owner !== this.owner);
    if (isDropping && cache?.savingPays(cache.unsaved(sequence.contextTokens)))
      await this.save(worthSaving * (this.owner === null ? 2 : 1));
    await cache?.restore(wanted);
    await sequence.adaptStateToTokens(wanted, false);
    // A draft with no conversation yet is nobody's to keep.
    this.owner = leave === 0 ? request.conversation : owner;
    const reused = sequence.nextTokenIndex;
    const batch = batchTokens[loaded.gpu ? "gpu" : "cpu"];
    const evaluateTo = async (end: number, spare = 0): Promise<void> => {
      while (end - sequence.nextTokenIndex > spare && !signal.aborted) {
        onProgress((sequence.nextTokenIndex - reused) / (wanted.length - reused));
        const next = wanted.slice(sequence.nextTokenIndex, Math.min(end, sequence.nextTokenIndex + batch));
        const run = (): Promise<void> => sequence.evaluateWithoutGeneratingNewTokens(next);
        await (cache ? cache.pace.time("evaluate", next.length, run) : run());
      }
    };
    if (cache && request.fixedMessages !== undefined && wanted.length - reused >= worthSaving) {
      const fixed = Math.min(wanted.length, this.lengthBefore(request, request.fixedMessages, tokens));
      if (fixed > reused && cache.unsaved(tokens.slice(0, fixed), "shared") >= worthSaving) {
        await evaluateTo(fixed);
        if (!signal.aborted && (leave === 0 || cache.savingPays(fixed))) await cache.save("shared");
        await sequence.takeCheckpoint();
      }
    }
    await evaluateTo(wanted.length, leave === 0 || sequence.needsCheckpoints ? 0 : leftToDecoder);
    await sequence.takeCheckpoint();
    return reused;
  }
}
