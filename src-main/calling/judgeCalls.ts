import type { ModelCall } from "../agent/model.ts";
import { MissingPathError, type Plan } from "../agent/tool.ts";
import type { Arguments } from "../protocol/items.ts";
import { argumentText, type Evidence, isUsedIn } from "./evidenceOf.ts";
import { nameOf, wordsOf } from "./words.ts";

/** Soundness is 1 without a flaw. Each flaw multiplies it by how often such a call is right all the same. */
export type Verdict = {
  ofCalls: number[];
  /** For what the request mentions and no call uses. */
  ofWhole: number;
  writes: boolean;
  leavesFileUnmade: boolean;
  /** The places of the calls that would fail or achieve nothing, through the model's own fault. */
  useless: number[];
  /** The tools that were given a file that does not exist. */
  missedBy: string[];
};

/** Gives no plan for a tool that is not to be judged. */
export type Preview = (call: ModelCall) => Promise<Plan | undefined>;

const soundness = {
  useless: 0.02,
  /** It may be the user's mistake, or an earlier call may be about to clear the way. */
  mayRightlyFail: 0.2,
  cannotBePreviewed: 0.5,
  inventsWords: 0.3,
  editsMoreThanAsked: 0.3,
  losesUnmentionedText: 0.1,
  leavesOut: { newFile: 0.03, folder: 0.15, value: 0.2 },
};

type Called = { arguments: Arguments };

const subjectOf = ({ arguments: { path, from } }: Called): string => `${path ?? from ?? ""}`;
/** The name that a call gives to a file. */
const targetOf = ({ arguments: { to, new_name: newName, path } }: Called): string => `${to ?? newName ?? path ?? ""}`;

/** Judges calls by their previews, and runs nothing. */
export async function judgeCalls(calls: ModelCall[], evidence: Evidence, preview: Preview): Promise<Verdict> {
  const verdict: Omit<Verdict, "writes"> = {
    ofCalls: [],
    ofWhole: 1,

    leavesFileUnmade: false,
    useless: [],
    missedBy: [],
  };
  const written: string[] = [];
  const earlier: Plan[] = [];
  for (const [index, call] of calls.entries()) {
    const name = nameOf(subjectOf(call));
    const followsOn = earlier.length > 0 && isUsedIn(written.join("\n"), name);
    const wasSeen = evidence.paths.some((path) => `/${path}`.endsWith(`/${name}`));
    const plan = await preview(call).catch((error) => (error instanceof MissingPathError ? "missing" : "failed"));
    written.push(argumentText(call));

    const takesFreedName = earlier.some((other) => other.vacates && isUsedIn(targetOf(call), nameOf(subjectOf(other))));

    if ((plan === "missing" && followsOn) || (plan === "failed" && takesFreedName))
      verdict.ofCalls.push(soundness.cannotBePreviewed);
    else if (plan === "missing" && !wasSeen) {
      verdict.missedBy.push(call.name);
      verdict.ofCalls.push(soundness.mayRightlyFail);
    } else if (typeof plan === "string" || (plan && isUseless(plan, earlier, evidence))) {
      verdict.useless.push(index);
      verdict.ofCalls.push(followsOn ? soundness.mayRightlyFail : soundness.useless);
    } else if (plan?.effect === "write") {
      earlier.push(plan);
      // A corrected path may name a folder that the model left out.
      written.push(argumentText(plan));
      verdict.ofCalls.push(soundnessOfWrite(call, plan, evidence));
    } else verdict.ofCalls.push(1);
  }

  for (const { kind } of evidence.mentions.filter(({ text }) => !isUsedIn(written.join("\n"), text))) {
    verdict.ofWhole *= soundness.leavesOut[kind];
    verdict.leavesFileUnmade ||= kind === "newFile";
  }
  return { ...verdict, writes: earlier.length > 0 };
}

function changedLines({ preview: { diff = "" } }: Plan, sign: "+" | "-"): string[] {
  return diff.split("\n").flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
}

function isUseless(plan: Plan, earlier: Plan[], evidence: Evidence): boolean {
  const undoes = (other: Plan): boolean => !!other.vacates || (plan.vacates === "deletes" && !!other.preview.diff);
  const conflicts = earlier.some((other) => subjectOf(other) === subjectOf(plan) && undoes(other));
  return !!plan.futile || conflicts || addsWhatIsThere(plan, evidence);
}

/** A model that was asked about a line sometimes adds that line to the file again. */
function addsWhatIsThere(plan: Plan, { calls, request }: Evidence): boolean {
  const [line, another] = changedLines(plan, "+");
  if (!line || another || changedLines(plan, "-").length > 0 || isUsedIn(request, line)) return false;
  return calls.some((call) => call.arguments.path === plan.arguments.path && call.result.split("\n").includes(line));
}

function soundnessOfWrite(call: ModelCall, plan: Plan, { request, paths, words, pointers }: Evidence): number {
  const asked = new Set(wordsOf([request, subjectOf(call), ...paths].join(" ")));
  const invents =
    wordsOf(argumentText(call)).some((word) => !words.has(word)) ||
    wordsOf(targetOf(call)).some((word) => !asked.has(word));
  const removed = changedLines(plan, "-").map(wordsOf);
  const added = new Set(changedLines(plan, "+").flatMap(wordsOf));
  const fresh = added.difference(new Set(removed.flat()));
  const losesText = removed.some((line) => {
    const lost = line.filter((word) => !added.has(word));
    // A new value leaves most of its line standing; a shared word or two may be chance.
    const isNewValue = fresh.size > 0 && (lost.length <= line.length / 2 || added.has(line[0] ?? ""));
    return lost.length > 0 && !isNewValue && !lost.some((word) => pointers.has(word));
  });
  const editsMore = removed.length > 0 && fresh.difference(asked).size > 0;
  return (
    (invents ? soundness.inventsWords : editsMore ? soundness.editsMoreThanAsked : 1) *
    (losesText ? soundness.losesUnmentionedText : 1)
  );
}
