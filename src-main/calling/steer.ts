import type { Hints } from "../agent/model.ts";
import type { ReplyReader } from "./replyReader.ts";

/** How much likelier a token counts when it goes on copying, by the source's rank. It decides only where the model hesitates. */
const copyPreference = [8, 3];
const inventedWeight = 0.01;

/** What to multiply the probability of a token by, which would take the reply from `before` to `after`. */
export function steer(hints: Hints, before: ReplyReader, after: ReplyReader, probability: number): number {
  const { match, phase, text, held } = after.state;
  if (before.state.phase === "start" && !before.state.held.trim()) {
    const opensCall = phase === "calls" || after.likely() !== "";
    if (opensCall) return probability >= (hints.callConfidence ?? 0) ? (hints.callWeight ?? 1) : 0;
    const begun = (text + held).trim();
    return begun.length > 1 && hints.unwanted?.startsWith(begun) ? 0 : 1;
  }
  if (phase === "text")
    return hints.figures !== undefined && inventsNumber(hints.figures, text + held) ? inventedWeight : 1;
  const was = before.state.match?.openValue();
  for (const [name, weight] of match ? Object.entries(hints.toolWeights ?? {}) : [])
    if (timesNamed(after, name) > timesNamed(before, name)) return weight;
  if (!hints.sources || !match || !was) return 1;
  const now = match.openValue();
  const goesOn = now?.start === was.start;
  return (
    copyPreference[hints.sources.findIndex((source) => copies(source, goesOn ? now.text : was.text, !goesOn))] ?? 1
  );
}

/** Whether the answer ends in digits that begin none of the numbers in `figures`. */
function inventsNumber(figures: string, answer: string): boolean {
  const digits = answer
    .slice(-24)
    .match(/(?<![\d.,])\d(?:[\d,]*\d)?$/)?.[0]
    .replaceAll(",", "");
  return digits !== undefined && !new RegExp(`(?<!\\d)${digits}`).test(figures);
}

/** Counts a name as soon as nothing else can follow. */
function timesNamed(reader: ReplyReader, name: string): number {
  return `${reader.state.match?.text}${reader.forced()}`.split(name).length;
}

/** Whether a value is a passage of `source` that starts with a word and, if it is whole, ends with one. */
function copies(source: string, written: string, isWhole: boolean): boolean {
  const text = written.replace(/^"/, "").replace(/\\$/, "").replaceAll("\\n", "\n").replaceAll('\\"', '"');
  if (text === "" || text.length > 400) return false;
  const inWord = (at: number): boolean => /[\p{sc=Latin}\p{N}]/u.test(source[at] ?? "");
  for (let at = source.indexOf(text); at >= 0; at = source.indexOf(text, at + 1)) {
    if (!inWord(at - 1) && !(isWhole && inWord(at + text.length))) return true;
  }
  return false;
}
