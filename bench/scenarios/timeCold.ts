import type { Case } from "../cases.ts";
import type { Options } from "../options.ts";
import { printTimes } from "../report/printTimes.ts";
import { runCases } from "../runCases.ts";
import { withRig } from "../sides/withRig.ts";

/** Each case gets new processes and an empty data folder. The clock starts when the model is in memory. */
export async function timeCold(cases: Case[], options: Options, folder: string): Promise<void> {
  const peakBytes = { deskhand: 0, peer: 0 };
  const results = await runCases(cases, options, folder, (subject, side) =>
    withRig(options, { logs: folder }, async (rig) => {
      const outcome = await subject.run(rig, side);
      peakBytes[side] = Math.max(peakBytes[side], rig.peakBytes[side]);
      return outcome;
    }),
  );
  printTimes(results, peakBytes);
}
