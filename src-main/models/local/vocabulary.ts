import type { LlamaModel, Token } from "node-llama-cpp";
import { spellerOf } from "./spellerOf.ts";

/** A Unicode noncharacter that marks where tokenizing must break, so that no control token can span it. */
const breakMark = "\uFDD0";
const controlType = 3;
const userDefinedType = 4;

export type Vocabulary = {
  /** Returns data whose strings cannot become control tokens, wherever a template puts them. */
  defuse<Data>(data: Data): Data;
  /** The prompt as a person should read it. */
  readable(prompt: string): string;
  tokenizePrompt(prompt: string): Token[];
  /** For text that continues other text. */
  tokenize(text: string): Token[];
  /** Ends in U+FFFD while the tokens stop inside a character. */
  text(tokens: Token[]): string;
  isControl(token: Token): boolean;
};

export function vocabularyOf(model: LlamaModel): Vocabulary {
  const { tokens = [], token_type: types = [] } = model.fileInfo.metadata.tokenizer?.ggml ?? {};
  const special = tokens.filter(
    (text, token) => [controlType, userDefinedType].includes(types[token] as number) && /^\S[^▁]/u.test(text),
  );
  const specialText = new RegExp(
    `(?=${special.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|") || "(?!)"}).`,
    "gu",
  );
  // Some vocabularies put a space before any text, and take one off again. After a line break they do neither.
  const lead = model.tokenize("\n");
  const addsSpace = model.detokenize(model.tokenize("a"), true, lead) !== "a";
  const tokenize = (text: string): Token[] =>
    addsSpace ? model.tokenize(`\n${text}`, true).slice(lead.length) : model.tokenize(text, true);
  const spell = spellerOf(model);
  const pieces = new Map<Token, string>();

  function defuse(data: unknown): unknown {
    if (typeof data === "string") return data.toWellFormed().replace(specialText, `$&${breakMark}`);
    if (Array.isArray(data)) return data.map(defuse);
    if (typeof data !== "object" || data === null) return data;
    return Object.fromEntries(Object.entries(data).map(([key, part]) => [defuse(key), defuse(part)]));
  }

  return {
    defuse: <Data>(data: Data) => defuse(data) as Data,
    readable: (prompt) => prompt.replaceAll(breakMark, ""),
    tokenize,
    tokenizePrompt(prompt) {
      const all = prompt
        .split(breakMark)
        .flatMap((part, index) => (index ? tokenize(part) : model.tokenize(part, true)));
      const { bos, shouldPrependBosToken } = model.tokens;
      return shouldPrependBosToken && bos !== null && all[0] !== bos ? [bos, ...all] : all;
    },
    text(run) {
      const [only] = run;
      if (only === undefined || run.length > 1) return spell(run);
      const piece = pieces.get(only) ?? spell(run);
      pieces.set(only, piece);
      return piece;
    },
    isControl: (token) => types[token] === controlType,
  };
}
