import type { Hints, Source } from "../agent/model.ts";
import { padsList } from "./paddedList.ts";
import type { ReplyReader } from "./replyReader.ts";

const inventedWeight = 0.01;
/** A model that quotes only a setting's name goes on to replace the name with the value. */
const halfLineWeight = 0.1;

/** What may stand before and after a copied passage. */
type Edges = { before: RegExp; after: RegExp };
const wordEdges: Edges = { before: /(?<![\p{sc=Latin}\p{N}])$/u, after: /^(?![\p{sc=Latin}\p{N}])/u };
/** A line's bullet and its closing comma need not be quoted, nor the rest of a line of this length. */
const longLine = 80;
const lineEdges: Edges = {
  before: new RegExp(`(^|\n)[^\\p{L}\\p{N}]*$|.{${longLine}}$`, "u"),
  after: new RegExp(`^[^\\p{L}\\p{N}]*(\n|$)|^.{${longLine}}`, "u"),
};

const isAtStart = ({ state }: ReplyReader): boolean => state.phase === "start" && !state.held.trim();
const opensCall = (reader: ReplyReader): boolean => reader.state.phase === "calls" || reader.likely() !== "";

/** Whether a token, which would take the reply from `before` to `after`, is the first word of an unwanted reply. */
export function isUnwanted({ unwanted = [] }: Hints, before: ReplyReader, after: ReplyReader): boolean {
  const begun = (after.state.text + after.state.held).trim().toLowerCase();
  return (
    isAtStart(before) &&
    begun !== "" &&
    !opensCall(after) &&
    unwanted.some((reply) => [reply, ...reply.split(/\W/, 1)].some((start) => start.toLowerCase() === begun))
  );
}

/** What to multiply the probability of a token by, which would take the reply from `before` to `after`. */
export function steer(hints: Hints, before: ReplyReader, after: ReplyReader, probability: number): number {
  const { match, phase, text, held } = after.state;
  if (isAtStart(before)) {
    if (!opensCall(after)) return 1;
    const { callConfidence = 0, callWeight = 1 } = before.dialect;
    return hints.doubtsCall && probability < callConfidence ? 0 : callWeight * (hints.callWeight ?? 1);
  }
  if (phase === "text" && hints.entries && before.dialect.padsLists && padsList(hints.entries, text + held)) return 0;
  if (phase === "text")
    return hints.figures !== undefined && inventsNumber(hints.figures, text + held) ? inventedWeight : 1;
  const [was, ...around] = before.state.match?.openValues() ?? [];
  const isFirstCall = before.calls().complete.length === 0;
  const toolWeights = { ...hints.toolWeights, ...(isFirstCall && hints.firstToolWeights) };
  for (const [name, weight] of match ? Object.entries(toolWeights) : [])
    if (timesNamed(after, name) > timesNamed(before, name)) return weight;
  if (!match || !was) return 1;
  const [now] = match.openValues();
  const goesOn = now?.start === was.start;
  const lead = match.text.slice(around.at(-1)?.start ?? was.start, was.start);
  const { sources = [] } = hints.parameters?.find(({ tool, name }) => isParameter(lead, tool, name)) ?? hints;
  const written = goesOn ? now.text : was.text;
  const weights = sources.filter((source) => copies(source, written, !goesOn)).map(({ weight }) => weight);
  if (weights.length > 0 || goesOn) return Math.max(1, ...weights);
  return sources.some((source) => source.wholeLines && copies(source, written, false)) ? halfLineWeight : 1;
}

/** `lead` is a call up to a value. In every dialect it begins with the tool's name and ends with the parameter's. */
function isParameter(lead: string, tool: string, name: string): boolean {
  const words: string[] = lead.match(/\w+/g) ?? [];
  return words.at(-1) === name && words.slice(0, 4).includes(tool);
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

/** Whether a value is a passage of `source` that starts at an edge and, if it is whole, ends at one. */
function copies({ text: source, wholeLines }: Source, written: string, isWhole: boolean): boolean {
  const edges = wholeLines ? lineEdges : wordEdges;
  const text = written.replace(/^"/, "").replace(/\\$/, "").replaceAll("\\n", "\n").replaceAll('\\"', '"');
  if (text === "" || text.length > 400) return false;
  for (let at = source.indexOf(text); at >= 0; at = source.indexOf(text, at + 1)) {
    const end = at + text.length;
    const starts = edges.before.test(source.slice(Math.max(0, at - longLine), at));
    if (starts && (!isWhole || edges.after.test(source.slice(end, end + longLine)))) return true;
  }
  return false;
}
