import type { ModelCall, ModelRequest } from "../agent/model.ts";
import type { Dialect, ParsedCall } from "./dialects/dialect.ts";
import { Match } from "./grammar/match.ts";
import { json, valueRule } from "./grammar/valueRule.ts";
import { shapeOf } from "./shape.ts";

type Rules = {
  dialect: Dialect;
  /** Absent when no call may be made. */
  calls?: Match;
  /** The same without a way to say "no call", which few replies take. */
  usualCalls?: Match;
  /** Whether an opener is refused, since the model has been shown tools that it may not call now. */
  refusesCalls: boolean;
  mustCall: boolean;
  structured?: Match;
  stop: string[];
};

type State = {
  phase: "start" | "thinking" | "text" | "calls" | "structured" | "stopped";
  thinking: string;
  text: string;
  /** The end of the output, kept back while it could still become a marker. */
  held: string;
  match?: Match;
};

/** A token that the model chose with less than certainty. */
export type Doubt = { fromEnd: number; probability: number };

const maxCallsInReply = 64;

/**
 * Follows a reply as it is written: thinking, then free text, and a grammar from the moment that a call opens. It is
 * immutable, so the decoder can try any token on it.
 */
export class ReplyReader {
  private readonly rules: Rules;
  readonly state: State;

  private constructor(rules: Rules, state: State) {
    this.rules = rules;
    this.state = state;
  }

  /** `thinks` tells whether the model may open a thought; the prompt may have opened one already. */
  static start(dialect: Dialect, request: ModelRequest, prompt: string, thinks: boolean): ReplyReader {
    const { toolChoice, responseSchema } = request;
    const tools = request.tools.filter(({ name }) =>
      typeof toolChoice === "string" ? toolChoice !== "none" : name === toolChoice.name,
    );
    const mustCall = tools.length > 0 && toolChoice !== "auto";
    const limits = {
      min: mustCall || responseSchema ? 1 : 0,
      max: request.parallelCalls === false ? 1 : maxCallsInReply,
    };
    const rules: Rules = {
      dialect,
      calls: tools.length > 0 ? Match.start(dialect.calls(tools, limits)) : undefined,
      usualCalls: tools.length > 0 ? Match.start(dialect.calls(tools, { ...limits, min: 1 })) : undefined,
      refusesCalls: tools.length === 0 && request.tools.length > 0,
      mustCall,
      structured: responseSchema && Match.start(valueRule(shapeOf(responseSchema), json)),
      stop: (request.stop ?? []).filter(Boolean),
    };
    const empty: State = { phase: "start", thinking: "", text: "", held: "" };
    if (dialect.thinking && prompt.trimEnd().endsWith(dialect.thinking.open)) {
      return new ReplyReader(rules, { ...empty, phase: "thinking" });
    }
    return new ReplyReader(rules, mustCall && !thinks ? { ...empty, phase: "calls", match: rules.calls } : empty);
  }

  /** Undefined when the reply may not go on with `piece`. */
  after(piece: string): ReplyReader | undefined {
    const state = this.read(this.state, piece);
    return state && new ReplyReader(this.rules, state);
  }

  get dialect(): Dialect {
    return this.rules.dialect;
  }

  get canEnd(): boolean {
    const { match, phase } = this.state;
    if (match) return match.canEnd;
    return phase !== "thinking" && !this.rules.mustCall && !this.rules.structured;
  }

  /** Whether the reply stands inside an argument, which lies in a call's arguments, which lie in a call. */
  get isInValue(): boolean {
    return (this.state.match?.openValues().length ?? 0) > 2;
  }

  get mustEnd(): boolean {
    return this.state.phase === "stopped" || (this.state.match?.mustEnd ?? false);
  }

  /** Texts that may come next, for when the model offers none that fits. */
  continuations(): string[] {
    const { calls, structured, mustCall } = this.rules;
    const { held, match } = this.state;
    return match?.continuations() ?? (mustCall ? calls : structured)?.after(held.trimStart())?.continuations() ?? [];
  }

  forced(): string {
    return this.state.match?.forced() ?? "";
  }

  /** What follows if the reply, as it seems to, is opening a call. */
  likely(): string {
    const begun = this.state.match ? "" : this.state.held.trimStart();
    return (begun && this.rules.usualCalls?.after(begun)?.forced()) || "";
  }

  /** `cutOff` tells that one more call was begun. `doubts` are placed by their distance from the end of the output. */
  calls(doubts: Doubt[] = []): { complete: Omit<ModelCall, "id">[]; cutOff: boolean } {
    const { phase, match } = this.state;
    if (phase !== "calls" || !match) return { complete: [], cutOff: false };
    const { complete, unfinished } = match.values();
    const lowestIn = (start: number, end: number): number =>
      doubts.reduce((lowest, { fromEnd, probability }) => {
        const at = match.text.length - fromEnd;
        return at >= start && at < end ? Math.min(lowest, probability) : lowest;
      }, 1);
    const calls = complete.map(({ value, start, parts: [input] }) => {
      const members = (input?.parts ?? []).flatMap((key, index, parts) => {
        const { end = 0, value: written } = parts[index + 1] ?? {};
        // The token that closes a value is about what comes after it.
        return index % 2 ? [] : [[key.value, lowestIn(key.start, typeof written === "number" ? end : end - 1)]];
      });
      return {
        ...(value as ParsedCall),
        confidence: { name: lowestIn(start, input?.start ?? start), arguments: Object.fromEntries(members) },
      };
    });
    return { complete: calls, cutOff: unfinished || (complete.length === 0 && !match.canEnd) };
  }

  private read(state: State, piece: string): State | undefined {
    if (state.match) {
      const match = state.match.after(piece);
      return match && { ...state, match, text: state.phase === "structured" ? match.text : state.text };
    }
    if (state.phase === "start") return this.readStart(state, state.held + piece);
    return state.phase === "thinking"
      ? this.readThought(state, state.held + piece)
      : this.readText(state, state.held + piece);
  }

  private readStart(state: State, held: string): State | undefined {
    const { dialect, calls, mustCall, structured } = this.rules;
    const begun = held.trimStart();
    const fresh = { ...state, held: "" };
    const thought = state.thinking ? undefined : dialect.thinking?.open;
    if (begun === "") return held.length > 4 ? undefined : { ...state, held };
    if (thought && begun.startsWith(thought))
      return this.read({ ...fresh, phase: "thinking" }, begun.slice(thought.length));
    if (calls && begun.startsWith(dialect.opener)) return this.read({ ...fresh, phase: "calls", match: calls }, begun);
    if (dialect.thinking && begun.startsWith(dialect.thinking.close)) return undefined;
    if (thought?.startsWith(begun) || (calls && dialect.opener.startsWith(begun))) return { ...state, held };
    // Having come this far, the model means to use a tool; it must not drift into imitating a result.
    if (mustCall || (calls && begun.startsWith(dialect.opener.slice(0, 6)))) return undefined;
    if (structured) return this.read({ ...fresh, phase: "structured", match: structured }, begun);
    // Refusing the opener's last token would leave its first ones as the answer.
    if (this.rules.refusesCalls && dialect.opener.startsWith(begun)) return undefined;
    return this.readText({ ...fresh, phase: "text" }, begun);
  }

  private readThought(state: State, held: string): State | undefined {
    const close = this.rules.dialect.thinking?.close ?? "";
    const at = held.indexOf(close);
    const end = at >= 0 ? at : heldFrom(held, [close]);
    const thinking = state.thinking ? state.thinking + held.slice(0, end) : held.slice(0, end).trimStart();
    if (at < 0) return { ...state, thinking, held: held.slice(end) };
    return this.readStart({ ...state, phase: "start", thinking }, held.slice(at + close.length));
  }

  private readText(state: State, held: string): State | undefined {
    const { dialect, calls, stop, refusesCalls } = this.rules;
    const stopAt = Math.min(...stop.map((text) => held.indexOf(text)).filter((at) => at >= 0));
    if (Number.isFinite(stopAt))
      return { ...state, phase: "stopped", text: state.text + held.slice(0, stopAt), held: "" };
    const watches = (calls !== undefined || refusesCalls) && !dialect.opensOnlyAtStart;
    const at = watches ? held.indexOf(dialect.opener) : -1;
    if (at >= 0 && !isInCode(state.text + held.slice(0, at))) {
      const text = state.text + held.slice(0, at).trimEnd();
      return calls && this.read({ ...state, phase: "calls", text, held: "", match: calls }, held.slice(at));
    }
    const end = heldFrom(held, watches ? [...stop, dialect.opener] : stop);
    return { ...state, text: state.text + held.slice(0, end), held: held.slice(end) };
  }
}

/** Where the end of `text` starts to look like one of the markers. */
function heldFrom(text: string, markers: string[]): number {
  let at = 0;
  while (at < text.length && !markers.some((marker) => marker.startsWith(text.slice(at)))) at++;
  return at;
}

/** A call that is quoted in Markdown code is an example, not a call. */
function isInCode(before: string): boolean {
  const outsideFences = before.split(/```|~~~/);
  const line = outsideFences.at(-1)?.split("\n").at(-1) ?? "";
  return outsideFences.length % 2 === 0 || line.split("`").length % 2 === 0;
}
