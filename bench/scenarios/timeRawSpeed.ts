import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { need, type Options, peerThreads } from "../options.ts";
import { median, printTable, spread } from "../report/figures.ts";
import { startDeskhandAgent, type TaskAgent } from "../sides/startDeskhandAgent.ts";
import { fillerText } from "./fillerText.ts";

type Speed = { prompt: number; generation: number };
type Work = { cached: number; evaluated: number; generated: number };

/** Tokens a second through `deskhand run`, beside llama-bench doing the same work at the same depth. */
export async function timeRawSpeed(options: Options, folder: string): Promise<void> {
  const deskhandData = join(folder, "data");
  const agent = startDeskhandAgent(options, { logs: folder, deskhandData });
  const rounds: { work: Work; deskhand: Speed; peer?: Speed }[] = [];
  try {
    await agent.ask("Are you ready?");
    for (let index = 0; index < (options.cases ?? 3); index++) {
      const { work, speed } = await timeDeskhand(agent, `${options.seed} ${index}`);
      rounds.push({
        work,
        deskhand: speed,
        peer: options.side === "deskhand" ? undefined : await timePeer(options, work),
      });
      appendFileSync(join(folder, "results.jsonl"), `${JSON.stringify(rounds.at(-1))}\n`);
    }
  } finally {
    await agent.stop();
    rmSync(deskhandData, { recursive: true, force: true });
  }
  printTable(
    ["Tokens a second", "deskhand run", "llama-bench", "Share"],
    (["prompt", "generation"] as const).map((key) => {
      const ours = rounds.map(({ deskhand }) => deskhand[key]);
      const theirs = rounds.flatMap(({ peer }) => peer?.[key] ?? []);
      const share = theirs.length > 0 ? `${Math.round((100 * median(ours)) / median(theirs))}%` : "-";
      return [key, spread(ours), spread(theirs), share];
    }),
  );
}

async function timeDeskhand(agent: TaskAgent, seed: string): Promise<{ work: Work; speed: Speed }> {
  const started = performance.now();
  const {
    usage,
    calls,
    error,
    firstTokenMilliseconds: first,
  } = await agent.ask(`${fillerText(480, seed)}\n\nForget those words. Explain in one paragraph why the sky is blue.`);
  const milliseconds = performance.now() - started;
  if (error || !first || calls.length > 0 || usage.generatedTokens < 16) {
    throw new Error(`Timing needs one plain answer of 16 tokens or more. ${error ?? "Try another --seed."}`);
  }
  const { promptTokens, evaluatedTokens: evaluated, generatedTokens } = usage;
  // The first token comes from evaluating the prompt.
  const generated = generatedTokens - 1;
  return {
    work: { cached: promptTokens - evaluated, evaluated, generated },
    speed: { prompt: (1000 * evaluated) / first, generation: (1000 * generated) / (milliseconds - first) },
  };
}

async function timePeer(options: Options, { cached, evaluated, generated }: Work): Promise<Speed> {
  const threads = await peerThreads(options);
  const program = join(dirname(need(options, "llamaServer")), "llama-bench");
  const run = (prompt: number, generation: number, depth: number): number => {
    const args = ["-m", need(options, "model"), "-t", threads, "-p", prompt, "-n", generation, "-d", depth];
    const output = execFileSync(program, [...args.map(String), "-r", "1", "-o", "json"], { stdio: "pipe" });
    return JSON.parse(output.toString())[0].avg_ts;
  };
  return { prompt: run(evaluated, 0, cached), generation: run(0, generated, cached + evaluated) };
}
