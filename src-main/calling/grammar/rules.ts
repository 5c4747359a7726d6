/**
 * A grammar over characters. It is matched here, not inside llama.cpp, because the decoder must ask what a native
 * grammar cannot tell: which text is forced next, and whether each token of a guessed batch fits.
 */
export type Rule =
  | { kind: "literal"; text: string }
  | { kind: "character"; pattern: RegExp; example: string }
  /** Any text up to and including the first `end`; `seen` is the part of `end` just read. */
  | { kind: "until"; end: string; seen: string }
  | { kind: "sequence"; rules: Rule[] }
  | { kind: "choice"; rules: Rule[] }
  | { kind: "lazy"; get(): Rule }
  | { kind: "open" }
  | { kind: "close"; build: Build };

/** Makes a value from the matched text and the values built inside it. */
export type Build = (text: string, parts: unknown[]) => unknown;

type RuleOrText = Rule | string;

function toRule(rule: RuleOrText): Rule {
  return typeof rule === "string" ? { kind: "literal", text: rule } : rule;
}

export function character(pattern: RegExp, example: string): Rule {
  return { kind: "character", pattern, example };
}

export function until(end: string): Rule {
  return { kind: "until", end, seen: "" };
}

export function sequence(...rules: RuleOrText[]): Rule {
  return { kind: "sequence", rules: rules.map(toRule) };
}

/** Where the model offers nothing that fits, the earliest alternative is taken; so the one that ends soonest goes first. */
export function choice(...rules: RuleOrText[]): Rule {
  return { kind: "choice", rules: rules.map(toRule) };
}

export function optional(rule: RuleOrText): Rule {
  return choice("", rule);
}

/** Built when first reached, which allows recursion and keeps large schemas cheap. */
export function lazy(make: () => Rule): Rule {
  let made: Rule | undefined;
  return { kind: "lazy", get: () => (made ??= make()) };
}

/** `rule` must not match the empty text. */
export function repeat(rule: Rule, min = 0, max = Number.POSITIVE_INFINITY): Rule {
  if (max <= 0) return sequence();
  const rest = lazy(() => (min <= 0 && !Number.isFinite(max) ? whole : repeat(rule, min - 1, max - 1)));
  const whole: Rule = min > 0 ? sequence(rule, rest) : optional(sequence(rule, rest));
  return whole;
}

export function value(rule: RuleOrText, build: Build): Rule {
  return sequence({ kind: "open" }, rule, { kind: "close", build });
}
