import type { Build, Rule } from "./rules.ts";

type List<Value> = { head: Value; tail: List<Value> } | null;
/** Where a value opens (no `build`) or closes. */
type Mark = { at: number; build?: Build };
/** One way to read the text so far. Its next rule takes a character; with none left, it is complete. */
type Reading = { todo: List<Rule>; marks: List<Mark> };

export type Parsed = { value: unknown; start: number; end: number; parts: Parsed[] };

/** Overlapping alternatives multiply the readings; past this many, the later ones are given up. */
const maxReadings = 1024;

/** The state of a grammar after some text. It is immutable, so trying a token costs nothing to undo. */
export class Match {
  readonly text: string;
  private readonly readings: Reading[];

  private constructor(text: string, readings: Reading[]) {
    this.text = text;
    this.readings = readings;
  }

  static start(rule: Rule): Match {
    const readings: Reading[] = [];
    expand({ head: rule, tail: null }, null, 0, readings);
    return new Match("", readings);
  }

  /** Undefined when the grammar does not allow `more`. */
  after(more: string): Match | undefined {
    let readings = this.readings;
    let at = this.text.length;
    for (const char of more) {
      at += char.length;
      const next: Reading[] = [];
      for (const { todo, marks } of readings) {
        const rest = todo ? consume(todo, char) : undefined;
        if (rest !== undefined) expand(rest, marks, at, next);
      }
      if (next.length === 0) return undefined;
      readings = next;
    }
    return new Match(this.text + more, readings);
  }

  get canEnd(): boolean {
    return this.readings.some(({ todo }) => todo === null);
  }

  get mustEnd(): boolean {
    return this.readings.every(({ todo }) => todo === null);
  }

  /** One allowed continuation for each reading. */
  continuations(): string[] {
    return this.readings.flatMap(({ todo }) => {
      const rule = todo?.head;
      if (rule?.kind === "literal") return rule.text;
      if (rule?.kind === "character") return rule.example;
      return rule?.kind === "until" ? rule.end.slice(rule.seen.length) : [];
    });
  }

  /** The text that must come next, whatever the model wants. */
  forced(): string {
    let match: Match = this;
    for (;;) {
      const next = new Set(
        match.readings.map(({ todo }) => (todo?.head.kind === "literal" ? todo.head.text.codePointAt(0) : undefined)),
      );
      const [only] = next;
      const after = next.size === 1 && only !== undefined ? match.after(String.fromCodePoint(only)) : undefined;
      if (!after) return match.text.slice(this.text.length);
      match = after;
    }
  }

  /** The outermost values that are complete, and whether another was begun. */
  values(): { complete: Parsed[]; unfinished: boolean } {
    const reading = this.readings.find(({ todo }) => todo === null) ?? this.readings[0];
    const marks: Mark[] = [];
    for (let list = reading?.marks ?? null; list; list = list.tail) marks.push(list.head);
    const complete: Parsed[] = [];
    const open: { start: number; parts: Parsed[] }[] = [];
    for (const { at: end, build } of marks.reverse()) {
      if (!build) open.push({ start: end, parts: [] });
      else {
        const { start = 0, parts = [] } = open.pop() ?? {};
        const value = build(
          this.text.slice(start, end),
          parts.map((part) => part.value),
        );
        (open.at(-1)?.parts ?? complete).push({ value, start, end, parts });
      }
    }
    return { complete, unfinished: open.length > 0 };
  }

  /** The values that are still being written, the innermost first. */
  openValues(): { start: number; text: string }[] {
    const open = [];
    let closed = 0;
    for (let list = this.readings.at(-1)?.marks ?? null; list; list = list.tail) {
      if (list.head.build) closed++;
      else if (closed > 0) closed--;
      else open.push({ start: list.head.at, text: this.text.slice(list.head.at) });
    }
    return open;
  }
}

/** What is left to match after `char`, or undefined when it does not fit. */
function consume({ head, tail }: NonNullable<List<Rule>>, char: string): List<Rule> | undefined {
  if (head.kind === "character") return head.pattern.test(char) ? tail : undefined;
  if (head.kind === "literal") {
    return head.text.startsWith(char) ? { head: { ...head, text: head.text.slice(char.length) }, tail } : undefined;
  }
  if (head.kind !== "until") return undefined;
  let seen = head.seen + char;
  while (!head.end.startsWith(seen)) seen = seen.slice(1);
  return seen === head.end ? tail : { head: { ...head, seen }, tail };
}

function expand(todo: List<Rule>, marks: List<Mark>, at: number, into: Reading[]): void {
  if (into.length >= maxReadings) return;
  const rule = todo?.head;
  const tail = todo?.tail ?? null;
  if (rule?.kind === "sequence") {
    expand(
      rule.rules.reduceRight<List<Rule>>((rest, head) => ({ head, tail: rest }), tail),
      marks,
      at,
      into,
    );
  } else if (rule?.kind === "choice") for (const head of rule.rules) expand({ head, tail }, marks, at, into);
  else if (rule?.kind === "lazy") expand({ head: rule.get(), tail }, marks, at, into);
  else if (rule?.kind === "open") expand(tail, { head: { at }, tail: marks }, at, into);
  else if (rule?.kind === "close") expand(tail, { head: { at, build: rule.build }, tail: marks }, at, into);
  else if (rule?.kind === "literal" && rule.text === "") expand(tail, marks, at, into);
  else into.push({ todo, marks });
}
