import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from "node-llama-cpp";
import type { Fork, ModelReply, ModelRequest } from "../../agent/model.ts";
import type { Dialect } from "../../calling/dialects/dialect.ts";
import type { Doubt, ReplyReader } from "../../calling/replyReader.ts";
import { isUnwanted, steer } from "../../calling/steer.ts";
import { uses } from "../../calling/techniques.ts";
import type { CopyGuesser, Place } from "./guess.ts";
import { createSampler } from "./sampler.ts";
import type { Vocabulary } from "./vocabulary.ts";

export type Decoding = {
  sequence: LlamaContextSequence;
  vocabulary: Vocabulary;
  dialect: Dialect;
  /** Absent where a wrong guess cannot be taken back cheaply. */
  guesser?: CopyGuesser;
  request: ModelRequest;
  /** The whole prompt. The sequence holds a start of it, or of it and the request's `start`. */
  prompt: Token[];
  /** How many of its tokens are instructions and examples, from which a reply hardly copies. */
  fixedTokens?: number;
  reader: ReplyReader;
  maxTokens: number;
  onProgress(reader: ReplyReader): void;
  signal: AbortSignal;
};

export type Decoded = {
  reader: ReplyReader;
  raw: string;
  tokens: number;
  finish: ModelReply["finish"];
  doubts: Doubt[];
  forks: Fork[];
};

/** A token that fits, and the reply after it. `partial` holds tokens that stop inside a character. */
type Candidate = { token: Token; probability: number; text: string; reader?: ReplyReader; partial: Token[] };

const thinkingBudget = 1024;
const repeatsAllowedInCall = 1024;
const blankRun = /^n?(\\n){90,}\\?$/;
const leastForkOdds = 0.01;
/** Each fork holds all the text before it, so a long call would make very much of it. */
const forkedCharacters = 1000;
const ranking = { generateNext: { probabilities: true, options: { temperature: 1, topK: 100, topP: 1 } } };

/** Writes one reply. Each batch holds the tokens that are certain, then some guessed ones, which are checked. */
export async function decode(decoding: Decoding): Promise<Decoded> {
  const { sequence, vocabulary, dialect, guesser, request, prompt, signal } = decoding;
  const sample = createSampler(request);
  const forces = uses("forcing");

  const markup = new Set(
    vocabulary.tokenize([dialect.opener, dialect.thinking?.open, dialect.thinking?.close].join(" ")),
  );
  const [opening] = vocabulary.tokenize(dialect.opener);
  const tokens = [...prompt];

  let reader = decoding.reader;
  let raw = "";
  let partial: Token[] = [];
  const doubts: { at: number; probability: number }[] = [];
  const forks: Fork[] = [];
  const written = (): number => tokens.length - prompt.length;
  const place = (): Place => ({ tokens, from: decoding.fixedTokens ?? 0, inValue: reader.isInValue });
  const ended = (finish: Decoded["finish"]): Decoded => ({
    reader,
    raw,
    tokens: written(),
    finish,
    forks,
    doubts: doubts.map(({ at, probability }) => ({ fromEnd: raw.length - at, probability })),
  });

  function* fitting(ranked: Iterable<[Token, number]>): Generator<Candidate> {
    for (const [token, probability] of ranked) {
      if (sequence.model.isEogToken(token)) {
        if (reader.canEnd && partial.length === 0) yield { token, probability, text: "", partial };
        continue;
      }
      if (vocabulary.isControl(token) && !markup.has(token) && !reader.state.match) continue;
      const run = [...partial, token];
      const text = vocabulary.text(run);
      if (text.endsWith("\uFFFD") && run.length < 8) {
        const begins = (next: string): boolean => vocabulary.tokenize(next).slice(0, run.length).join() === run.join();
        if (reader.after(text) || reader.continuations().some(begins))
          yield { token, probability, text: "", reader, partial: run };
      } else {
        const after = text ? reader.after(text) : undefined;
        if (after) yield { token, probability, text, reader: after, partial: [] };
      }
    }
  }

  /** The likely candidates, in the order that the request's hints put them. */
  function steered(ranked: Iterable<[Token, number]>): (Candidate & { weight: number })[] {
    const { hints } = request;
    if (!hints || partial.length > 0) return [];
    // A call can be weighted up from far down the list.
    const all = Iterator.from(ranked);
    const likeliest = [...fitting(raw ? all.take(8) : all.filter(([token], place) => place < 8 || token === opening))];
    const wanted = likeliest.filter(({ reader: after }) => !after || !isUnwanted(hints, reader, after));
    const mass = likeliest.reduce((rest, one) => rest - (wanted.includes(one) ? 0 : one.probability), 1);
    const weightOf = ({ reader: after, probability }: Candidate): number =>
      probability * (after ? steer(hints, reader, after, probability / mass) : 1);
    return wanted
      .map((candidate) => ({ ...candidate, weight: weightOf(candidate) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight);
  }

  function choose(ranked: Iterable<[Token, number]>): Candidate | undefined {
    const likely = steered(ranked);
    const chosen = sample(likely);
    if (!chosen) return sample(fitting(ranked)) ?? sample(fitting(fallback()));
    const rivals = likely.filter((one) => one !== chosen && one.text && one.weight >= leastForkOdds * chosen.weight);
    const isEarlyInCalls = reader.state.phase === "calls" && (reader.state.match?.text.length ?? 0) < forkedCharacters;
    for (const { text, weight, reader: after } of isEarlyInCalls ? rivals : []) {
      const callsBefore = reader.calls().complete.length;
      const inValue = [after, chosen.reader].some((one) => one?.isInValue);
      forks.push({ start: raw + text, odds: weight / chosen.weight, callsBefore, inValue });
    }
    return chosen;
  }

  /** For when the model offers nothing that fits. */
  function fallback(): [Token, number][] {
    return reader
      .continuations()
      .flatMap((text) => vocabulary.tokenize(text).slice(partial.length, partial.length + 1))
      .map((token) => [token, 1]);
  }

  function write(text: string, run = vocabulary.tokenize(text)): void {
    reader = reader.after(text) ?? reader;
    raw += text;
    tokens.push(...run);
  }

  /** Writes the forced text but for its last token, which the model might rather merge with what follows. */
  function writeForced(): Token[] {
    if (partial.length > 0) return [];
    if (reader.state.phase === "thinking" && written() >= thinkingBudget) write(`\n${dialect.thinking?.close}\n\n`);
    const forced = forces ? reader.forced() : "";
    const run = vocabulary.tokenize(forced);
    if (forced && reader.after(forced)?.mustEnd) {
      write(forced, run);
      return [];
    }
    let sure = run.length - 1;
    while (sure > 0 && !forced.startsWith(vocabulary.text(run.slice(0, sure)))) sure--;
    if (sure > 0) write(vocabulary.text(run.slice(0, sure)), run.slice(0, sure));
    return run.slice(Math.max(0, sure));
  }

  function guessNext(rest: Token[]): Token[] {
    if (!guesser) return [];
    if (written() === 0 && request.hints?.expected) return vocabulary.tokenize(request.hints.expected);
    const likely = rest.length > 0 ? rest : vocabulary.tokenize(reader.likely());
    const guess = likely.length > 0 ? likely : written() > 0 ? guesser.guess(place()) : [];
    // What the grammar will force anyway needs no checking, and what it refuses is lost work.
    let ahead: ReplyReader | undefined = reader;
    const end = guess.findIndex((token) => {
      ahead = sequence.model.isEogToken(token) ? undefined : ahead?.after(vocabulary.text([token]));
      return !ahead;
    });
    return end < 0 ? guess : guess.slice(0, end);
  }

  if (request.start) write(request.start);
  for (;;) {
    const rest = writeForced();
    decoding.onProgress(reader);
    if (reader.mustEnd || repeatsCalls(reader)) return ended("complete");
    if (signal.aborted) return ended("aborted");
    // A file may rightly repeat itself, so a call gets more patience than an answer, but not for blank lines.
    const isStuck = reader.state.match
      ? blankRun.test(raw.slice(-200)) || (written() >= repeatsAllowedInCall && isLooping(tokens, written()))
      : isLooping(tokens, written());
    if (isStuck || written() >= decoding.maxTokens) return ended("length");

    const guess = guessNext(rest).slice(0, decoding.maxTokens - written() - 1);
    const certain = tokens.slice(sequence.nextTokenIndex);
    const batch = [...certain, ...guess].map(
      (token, index): ControlledEvaluateInputItem => (index < certain.length - 1 ? token : [token, ranking]),
    );
    const results = (await sequence.controlledEvaluate(batch)).slice(certain.length - 1);
    let finished = false;
    for (const [index, result] of results.entries()) {
      const chosen = choose(result?.next.probabilities ?? []);
      finished = !chosen?.reader;
      if (!chosen?.reader) break;
      if (written() > 0) guesser?.learn(place(), chosen.token);
      tokens.push(chosen.token);
      if (chosen.probability < 0.99) doubts.push({ at: raw.length, probability: chosen.probability });
      ({ reader, partial } = chosen);
      raw += chosen.text;
      if (chosen.token !== guess[index] || reader.mustEnd) break;
    }
    // The last token stays unevaluated: its logits are what the next batch starts from.
    const valid = finished ? tokens.length : tokens.length - 1;
    if (sequence.nextTokenIndex > valid)
      await sequence.eraseContextTokenRanges([{ start: valid, end: sequence.nextTokenIndex }]);
    if (finished) return ended("complete");
  }
}

/** A third identical call in one reply is a model going round in circles. */
function repeatsCalls(reader: ReplyReader): boolean {
  const calls = reader.calls().complete.map((call) => JSON.stringify([call.name, call.arguments]));
  return calls.filter((call) => call === calls.at(-1)).length >= 3;
}

/** True when the last 200 tokens or so only repeat passages from just before. A list or a table differs in every row. */
function isLooping(tokens: Token[], written: number): boolean {
  // Looking after every token would slow a GPU.
  if (written < 256 || written % 16 > 2) return false;
  const recent = tokens.slice(-Math.min(written, 768));
  const runs = recent.slice(0, -12).map((_, at) => recent.slice(at, at + 12).join());
  const known = new Set(runs.slice(0, -192));
  return runs.slice(-192).every((run) => known.has(run));
}
