import { Argument } from "commander";
import { commandWithOptions, createRunFolder, type Options } from "./options.ts";
import { runCommand } from "./runCommand.ts";
import { timeFirstQuestion } from "./scenarios/timeFirstQuestion.ts";
import { timeOverhead } from "./scenarios/timeOverhead.ts";
import { timeRawSpeed } from "./scenarios/timeRawSpeed.ts";
import { timeRestart } from "./scenarios/timeRestart.ts";
import { timeWarm } from "./scenarios/timeWarm.ts";
import { watchMemory } from "./scenarios/watchMemory.ts";
import { bfclCases } from "./suites/bfclCases.ts";
import { everydayCases } from "./suites/everydayCases.ts";

const scenarios: Record<string, (options: Options, folder: string) => Promise<void>> = {
  everyday: (options, folder) => timeWarm(everydayCases(options), options, folder),
  bfcl: (options, folder) => timeWarm(bfclCases({ cases: 48, ...options }, false), options, folder),
  "first-question": timeFirstQuestion,
  restart: timeRestart,
  raw: timeRawSpeed,
  overhead: timeOverhead,
  memory: watchMemory,
};

await runCommand(
  commandWithOptions("npm run bench --")
    .description("Times Deskhand beside a plain loop on llama-server. Figures are medians, with their quartiles.")
    .addArgument(new Argument("[scenarios...]", "all when none is named").choices(Object.keys(scenarios)))
    .action(async (names: string[], options: Options) => {
      for (const name of names.length > 0 ? names : Object.keys(scenarios)) {
        const folder = createRunFolder(options, `time-${name}`);
        console.log(`${name}: replies and logs go to ${folder}`);
        await scenarios[name]?.(options, folder);
      }
    }),
);
