import { basename, join } from "node:path";
import type { Plan } from "../../agent/tool.ts";
import type { ExistingPlace, Place } from "../grants/createAccess.ts";
import { moveEntry } from "../undo/safeWrites.ts";
import { assertRemovable } from "./assertRemovable.ts";
import type { FileContext } from "./defineFileTool.ts";
import { assertFree } from "./destinationOf.ts";
import { planWrite } from "./plans.ts";
import { scanTree } from "./scanTree.ts";

export async function planMove(
  { access, journal }: FileContext,
  source: ExistingPlace,
  target: Place,
  verb: "Move" | "Rename",
): Promise<Plan> {
  const rules = await access.rules();
  await assertFree(source, target);
  const tree = await scanTree(source, (below) => {
    assertRemovable(rules, join(source.real, below));
    rules.assertWritable(join(target.real, below));
  });
  return planWrite(journal, {
    arguments:
      verb === "Move"
        ? { from: source.shown, to: target.shown }
        : { path: source.shown, new_name: basename(target.real) },
    verb: [verb, `${verb}d`],
    object: `${tree.name} to ${target.shown}`,
    source,
    target,
    stamp: tree.stamp,
    vacates: "moves",
    change: () => ({ type: "move", from: source.real, path: target.real }),
    apply: () => moveEntry(source.real, target.real),
  });
}
