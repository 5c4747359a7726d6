import { join } from "node:path";
import { moveEntry } from "../undo/safeWrites.ts";
import { assertRemovable } from "./assertRemovable.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { assertWithin, limits } from "./limits.ts";
import { planWrite } from "./plans.ts";
import { scanTree } from "./scanTree.ts";

const namesShown = 30;

export const deleteFile = defineFileTool<{ path: string }>({
  name: "delete_file",
  description: "Delete a file or folder.",
  parameters: { path: "What to delete" },
  async plan({ path }, { access, journal }) {
    const rules = await access.rules();
    const target = await access.existing(path, { kind: "any", writes: true, itself: true });
    const tree = await scanTree(target, (below) => assertRemovable(rules, join(target.real, below)));
    assertWithin(limits.treeBytes, tree.bytes, target.shown, "delete with undo");
    const names = tree.entries.slice(1).map(({ below }) => below);
    if (names.length > namesShown) names.splice(namesShown, Infinity, `and ${names.length - namesShown} more`);
    return planWrite(journal, {
      arguments: { path: target.shown },
      verb: ["Delete", "Deleted"],
      object: tree.name,
      detail: names.join("\n"),
      target,
      stamp: tree.stamp,
      vacates: "deletes",
      keptBytes: tree.bytes,
      change: () => ({ type: "delete", path: target.real }),
      async apply({ kept }) {
        if (!kept) throw new Error("A deletion has to be saved for undo first.");
        await moveEntry(target.real, kept);
      },
    });
  },
});
