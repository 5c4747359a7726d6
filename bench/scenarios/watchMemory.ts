import type { Options } from "../options.ts";
import { printTable } from "../report/figures.ts";
import { withRig } from "../sides/withRig.ts";

/** Deskhand's peak memory, the model's included, as one process answers question after question about a file. */
export function watchMemory(options: Options, folder: string): Promise<void> {
  const turns = options.cases ?? 200;
  return withRig(options, { logs: folder }, async (rig) => {
    const rows: number[][] = [];
    for (let turn = 1; turn <= turns; turn++) {
      const files = { "room.txt": `Room ${turn}` };
      await rig.task("deskhand", { prompt: "Which room is in room.txt?", files, servers: [] });
      if (turn % Math.ceil(turns / 8) === 0) rows.push([turn, Math.round(rig.peakBytes.deskhand / 1e6)]);
    }
    printTable(["After turn", "Peak MB"], rows);
  });
}
