import { join } from "node:path";
import { assertOrdinary } from "../grants/createAccess.ts";
import { digestOfEntry } from "../undo/operation.ts";
import { copyEntry } from "../undo/safeWrites.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { assertFree, destinationOf } from "./destinationOf.ts";
import { assertWithin, limits } from "./limits.ts";
import { planWrite } from "./plans.ts";
import { scanTree } from "./scanTree.ts";

export const copyFile = defineFileTool<{ from: string; to: string }>({
  name: "copy_file",
  description: "Copy a file or folder.",
  parameters: { from: "What to copy", to: "Folder or new path" },
  async plan({ from, to }, { access, journal }) {
    const rules = await access.rules();
    const source = await access.existing(from, { kind: "any" });
    const target = await destinationOf(access, source, to);
    await assertFree(source, target);
    const tree = await scanTree(source, (below, stats) => {
      if (rules.isPrivate(join(source.real, below))) throw new Error(`${source.shown} holds Deskhand's own data.`);
      if (!stats.isSymbolicLink()) assertOrdinary(join(source.shown, below), stats);
      rules.assertWritable(join(target.real, below));
    });
    assertWithin(limits.treeBytes, tree.bytes, source.shown, "copy");
    return planWrite(journal, {
      arguments: { from: source.shown, to: target.shown },
      verb: ["Copy", "Copied"],
      object: `${tree.name} to ${target.shown}`,
      source,
      target,
      stamp: tree.stamp,
      async change() {
        const entries: [string, string][] = [];
        for (const { below } of tree.entries)
          entries.push([below, (await digestOfEntry(join(source.real, below))) ?? ""]);
        return { type: "create", path: target.real, entries };
      },
      apply: () => copyEntry(source.real, target.real),
    });
  },
});
