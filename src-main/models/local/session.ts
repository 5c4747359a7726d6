import { randomUUID } from "node:crypto";
import type { Token } from "node-llama-cpp";
import {
  type Delta,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  PromptTooLongError,
} from "../../agent/model.ts";
import { ReplyReader } from "../../calling/replyReader.ts";
import { uses } from "../../calling/techniques.ts";
import { type Decoded, decode } from "./decode.ts";
import { CopyGuesser } from "./guess.ts";
import type { Engine } from "./loadEngine.ts";
import { sharedLength } from "./promptCache.ts";

/** The worker notices Stop between batches, so on a CPU they are kept short. */
const batchTokens = { cpu: 256, gpu: 2048 };
/** Fewer tokens than this are quicker to evaluate again than to save while a request waits. */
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
      this.guesser = new CopyGuesser(engine.loaded.gpu ? 0.15 : 0.45);
  }

  async generate(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<ModelReply> {
    const { sequence, vocabulary, format } = this.engine;
    const { text: prompt, tokens } = this.render(request);
    const room = sequence.contextSize - tokens.length - smallestReply;
    if (room < smallestReply) throw new PromptTooLongError(tokens.length, sequence.contextSize);
    const reused = await this.evaluate(request, tokens, signal, () => {});
    const sent = { text: "", thinking: "" };
    const send = (state: typeof sent): void => {
      for (const field of ["thinking", "text"] as const) {
        if (state[field].length > sent[field].length) onDelta({ field, text: state[field].slice(sent[field].length) });
        sent[field] = state[field];
      }
    };
    const write = (asked: ModelRequest): Promise<Decoded> =>
      decode({
        sequence,
        vocabulary,
        dialect: format.dialect,
        guesser: this.guesser,
        request: asked,
        prompt: tokens,
        reader: ReplyReader.start(format.dialect, asked, prompt, format.canThink && request.thinking === true),
        maxTokens: Math.min(request.maxTokens ?? longestReply, room),
        onProgress: ({ state }) => send(state),
        signal,
      });

    let decoded = await write(request);
    let { raw, tokens: generatedTokens } = decoded;
    const { complete, cutOff } = decoded.reader.calls(decoded.doubts);
    if (decoded.reader.state.phase === "calls" && complete.length === 0 && !cutOff && !sent.text && !sent.thinking) {
      // The model chose "no tool", so it still owes an answer.
      await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
      decoded = await write({ ...request, toolChoice: "none" });
      raw += decoded.raw;
      generatedTokens += decoded.tokens;
    }
    const { state } = decoded.reader;
    const field = state.phase === "thinking" ? "thinking" : "text";
    send({ ...state, [field]: state[field] + state.held });
    const calls: ModelCall[] = complete.map((call) => ({ id: randomUUID(), ...call }));
    if (cutOff && decoded.finish === "length") {
      const name =
        request.tools.map((tool) => tool.name).sort((a, b) => raw.lastIndexOf(b) - raw.lastIndexOf(a))[0] ?? "";
      calls.push({ id: randomUUID(), name, arguments: {}, malformed: "The call was cut off before its end." });
    }
    const usage = {
      promptTokens: tokens.length,
      evaluatedTokens: Math.min(tokens.length, sequence.nextTokenIndex) - reused,
      generatedTokens,
    };
    return {
      ...sent,
      calls,
      finish: decoded.finish,
      prompt: vocabulary.readable(prompt),
      raw,
      usage,
    };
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
    if (!this.forgotten.has(this.owner) && cache.unsaved(sequence.contextTokens) >= tokens)
      await cache.save(this.owner ?? null);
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
    if (dropped >= worthSaving && (owner === null || owner !== this.owner))
      await this.save(worthSaving * (this.owner === null ? 2 : 1));
    await cache.restore(wanted);
    await sequence.adaptStateToTokens(wanted, false);
    // A draft with no conversation yet is nobody's to keep.
    this.owner = leave === 0 ? request.conversation : owner;
    const reused = sequence.nextTokenIndex;
    const batch = batchTokens[loaded.gpu ? "gpu" : "cpu"];
    const evaluateTo = async (end: number, spare = 0): Promise<void> => {
      while (end - sequence.nextTokenIndex > spare && !signal.aborted) {
        onProgress((sequence.nextTokenIndex - reused) / (wanted.length - reused));
        await sequence.evaluateWithoutGeneratingNewTokens(
          wanted.slice(sequence.nextTokenIndex, Math.min(end, sequence.nextTokenIndex + batch)),
        );
      }
    };
    if (request.fixedMessages !== undefined && wanted.length - reused >= worthSaving) {
      const fixed = Math.min(wanted.length, this.lengthBefore(request, request.fixedMessages, tokens));
      if (fixed > reused && cache.unsaved(tokens.slice(0, fixed), "shared") >= worthSaving) {
        await evaluateTo(fixed);
        if (!signal.aborted) await cache.save("shared");
        await sequence.takeCheckpoint();
      }
    }
    await evaluateTo(wanted.length, leave === 0 || sequence.needsCheckpoints ? 0 : batch);
    await sequence.takeCheckpoint();
    return reused;
  }
}
