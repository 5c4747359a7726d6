import { joinReplies, type ModelCall, type ModelReply } from "../agent/model.ts";
import type { Verdict } from "./judgeCalls.ts";

type Means = {
  judge(calls: ModelCall[]): Promise<Verdict>;
  /** The reply that follows from a fork. */
  follow(start: string): Promise<ModelReply>;
  /** The reply of a model that may only create a file. */
  createFile?(): Promise<ModelReply>;
};

type Candidate = { calls: ModelCall[]; score: number };
/** A reply that could be tried: its odds against the first, the most that it could score, and its place in the queue. */
type Lead = { odds: number; atBest: number; promise: number; write(): Promise<ModelReply> };

const maxTries = 4;
/** Longer calls take too long to write twice. */
const maxCallCharacters = 600;
/** Another spelling of a value mends a call less often than another tool does. */
const valueForkWorth = 0.3;

/** Asked to find something and save it, a small model hardly thinks of a new file, so that is tried for it. */
const oddsOfCreating = 0.7;
const secondForkWorth = 0.5;

/** Flaws come in runs, so only the worst call counts. */
const worstOf = (ofCalls: number[]): number => Math.min(1, ...ofCalls);
const soundnessOf = ({ ofCalls, ofWhole }: Verdict): number => worstOf(ofCalls) * ofWhole;

/**
 * A small model rarely mends a call when told its error, but the right call is often its second choice. So flawed calls
 * are compared with those that the model nearly wrote, by likelihood times soundness. A model that was sure has no forks.
 */
export async function reconsider(first: ModelReply, { judge, follow, createFile }: Means): Promise<ModelReply> {
  const isOpen = first.finish === "complete" && first.calls.length > 0 && first.forks?.length;
  if (!isOpen || JSON.stringify(first.calls.map((call) => call.arguments)).length > maxCallCharacters) return first;
  const verdict = await judge(first.calls);
  // What the request mentions can still be used after a read.
  if (!verdict.writes && worstOf(verdict.ofCalls) === 1) return first;

  /** A useless call beside others is most often one too many, so it is left out. */
  async function candidate(calls: ModelCall[], odds: number, judged: Verdict): Promise<Candidate> {
    const rest = calls.filter((_, index) => !judged.useless.includes(index));
    const isPruned = rest.length > 0 && rest.length < calls.length;
    return isPruned
      ? { calls: rest, score: odds * soundnessOf(await judge(rest)) }
      : { calls, score: odds * soundnessOf(judged) };
  }

  let best = await candidate(first.calls, 1, verdict);
  let spent = first;
  let open: Lead[] = [];
  const addForks = ({ forks = [] }: ModelReply, odds: number, { ofCalls }: Verdict): void => {
    for (const fork of forks) {
      const atBest = odds * fork.odds * worstOf(ofCalls.slice(0, fork.callsBefore));
      const promise = atBest * (fork.inValue ? valueForkWorth : 1);
      open.push({ odds: odds * fork.odds, atBest, promise, write: () => follow(fork.start) });
    }
  };

  addForks(first, 1, verdict);
  if (verdict.leavesFileUnmade && createFile && worstOf(verdict.ofCalls) < 1)
    open.push({ odds: oddsOfCreating, atBest: oddsOfCreating, promise: oddsOfCreating, write: createFile });
  for (let tries = 0; tries < maxTries; tries++) {
    open = open.filter(({ atBest }) => atBest > best.score).sort((a, b) => b.promise - a.promise);
    const lead = open.shift();
    if (!lead) break;
    const other = await lead.write();
    spent = joinReplies(spent, other);
    if (other.finish === "aborted") return { ...spent, text: first.text, thinking: first.thinking };
    // A missing file is not to be mended by taking another.
    const substitutes = other.calls.some(({ name }) => verdict.missedBy.includes(name));
    if (other.finish !== "complete" || other.calls.length === 0 || substitutes) continue;
    const otherVerdict = await judge(other.calls);
    const rival = await candidate(other.calls, lead.odds, otherVerdict);
    if (rival.score > best.score) best = rival;
    addForks(other, lead.odds * secondForkWorth, otherVerdict);
  }
  return { ...first, calls: best.calls, raw: spent.raw, usage: spent.usage };
}
