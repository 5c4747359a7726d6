import { join } from "node:path";
import { Argument, Option } from "commander";
import { techniques } from "../src-main/calling/techniques.ts";
import type { Case, Result } from "./cases.ts";
import { commandWithOptions, createRunFolder, existingPath, type Options } from "./options.ts";
import { readJsonLines } from "./readJson.ts";
import { printScores } from "./report/printScores.ts";
import { keepingPeerReplies, runCases } from "./runCases.ts";
import { runCommand } from "./runCommand.ts";
import { withRig } from "./sides/withRig.ts";
import { bfclCases } from "./suites/bfclCases.ts";
import { everydayCases } from "./suites/everydayCases.ts";

type EvalOptions = Options & { freshPeer?: boolean; rescore?: string; embedder?: string | false; without?: string[] };

const suites: Record<string, (options: EvalOptions, folder: string) => Promise<void>> = {
  bfcl: (options, folder) => evaluate(bfclCases(options, false), options, folder),
  "bfcl-hidden": (options, folder) => evaluate(bfclCases(options, true), options, folder),
  catalogue: async (options) => (await import("./suites/checkCatalogue.ts")).checkCatalogue(options),
  dialects: async (options, folder) => (await import("./suites/checkDialects.ts")).checkDialects(options, folder),
  everyday: (options, folder) => evaluate(everydayCases(options), options, folder),
  jobs: async (options, folder) =>
    evaluate(await (await import("./suites/jobCases.ts")).jobCases(options), options, folder),
  selection: async (options, folder) =>
    (await import("./suites/evaluateSelection.ts")).evaluateSelection(options, folder),
};

async function evaluate(cases: Case[], options: EvalOptions, folder: string): Promise<void> {
  const stored = options.rescore && readJsonLines<Result>(options.rescore);
  // Only scores are reported here, so evaluated prompts may stay from one run to the next.
  const setup = { logs: folder, deskhandData: join(options.results, "deskhand-data") };
  const results = stored
    ? runCases(
        cases,
        options,
        folder,
        async ({ id }, side) => stored.find((r) => r.id === id && r.side === side)?.outcome,
      )
    : withRig(options, setup, (rig) =>
        runCases(cases, options, folder, keepingPeerReplies(rig, options, !options.freshPeer)),
      );
  printScores(await results);
}

await runCommand(
  commandWithOptions("npm run eval --")
    .description("Scores Deskhand, and a plain loop on llama-server, with the same code.")
    .addArgument(new Argument("<suites...>").choices(Object.keys(suites)))
    .option("--fresh-peer", "ask the peer again, even where its reply is stored")
    .option("--rescore <results.jsonl>", "score the replies of an earlier run, and run nothing", existingPath)
    .addOption(new Option("--without <techniques...>", "switch these off, to see what they add").choices(techniques))
    .option("--embedder <gguf>", "for selection: an E5 embedding model, if not Deskhand's own", existingPath)
    .option("--no-embedder", "for selection: lexical search alone")
    .action(async (names: string[], options: EvalOptions) => {
      process.env.DESKHAND_WITHOUT = options.without?.join() ?? "";
      for (const name of names) {
        const folder = createRunFolder(options, name);
        console.log(`${name}: replies and logs go to ${folder}`);
        await suites[name]?.(options, folder);
      }
    }),
);
