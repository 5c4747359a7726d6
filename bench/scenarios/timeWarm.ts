import type { Case } from "../cases.ts";
import type { Options } from "../options.ts";
import { printScores } from "../report/printScores.ts";
import { printTimes } from "../report/printTimes.ts";
import { keepingPeerReplies, runCases } from "../runCases.ts";
import { withRig } from "../sides/withRig.ts";

/** Both sides stay up, and neither has seen any of the cases. */
export function timeWarm(cases: Case[], options: Options, folder: string): Promise<void> {
  return withRig(options, { logs: folder, warm: true }, async (rig) => {
    const results = await runCases(cases, options, folder, keepingPeerReplies(rig, options, false));
    printScores(results);
    printTimes(results, rig.peakBytes);
  });
}
