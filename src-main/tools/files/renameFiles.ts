import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Plan } from "../../agent/tool.ts";
import { fold } from "../grants/realPaths.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { limits } from "./limits.ts";
import { planAll } from "./planAll.ts";
import { planRename } from "./renameFile.ts";
import { counted } from "./text.ts";

export const renameFiles = defineFileTool<{ path: string; find: string; replace: string }>({
  name: "rename_files",
  description: "Rename all the files in a folder, by replacing a part of their names.",
  parameters: { path: "Folder", find: "Part of the names", replace: "What it becomes" },
  async plan({ path, find, replace }, context) {
    const folder = await context.access.existing(path, { kind: "folder" });
    const renames = (await readdir(folder.real, { withFileTypes: true }))
      .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
      .map(({ name }) => ({ name, newName: replaced(name, find, replace) }))
      .filter(({ name, newName }) => name !== newName);
    if (renames.length === 0) throw new Error(`No name in ${folder.shown} would change: none holds "${find}".`);
    if (renames.length > limits.renames)
      throw new Error(`That is ${renames.length} files, and at most ${limits.renames} can be renamed at once.`);
    const clash = [...Map.groupBy(renames, ({ newName }) => fold(newName)).values()].find((group) => group.length > 1);
    if (clash) throw new Error(`${clash[0]?.name} and ${clash[1]?.name} would both become ${clash[0]?.newName}.`);
    const plans: Plan[] = [];
    for (const { name, newName } of renames) plans.push(await planRename(context, join(folder.real, name), newName));
    const object = `${counted(plans.length, "file")} in ${folder.shown === "." ? "the granted folder" : folder.shown}`;
    return planAll(plans, { path: folder.shown, find, replace }, `Rename ${object}`, `Renamed ${object}.`);
  },
});

/** An extension is replaced at the end; anything else where it first occurs, so an empty `find` adds a prefix. */
function replaced(name: string, find: string, replace: string): string {
  return find.startsWith(".") && name.endsWith(find)
    ? name.slice(0, -find.length) + replace
    : name.replace(find, () => replace);
}
