import { basename, dirname, join } from "node:path";
import type { Plan } from "../../agent/tool.ts";
import { fold } from "../grants/realPaths.ts";
import { defineFileTool, type FileContext } from "./defineFileTool.ts";
import { planMove } from "./planMove.ts";

export const renameFile = defineFileTool<{ path: string; new_name: string }>({
  name: "rename_file",
  description: "Rename a file or folder.",
  parameters: { path: "What to rename", new_name: "New name" },
  plan: ({ path, new_name }, context) => planRename(context, path, new_name),
});

export async function planRename(context: FileContext, path: string, newName: string): Promise<Plan> {
  const source = await context.access.existing(path, { kind: "any", writes: true, itself: true });
  const name = basename(newName);
  const staysInFolder = [".", dirname(path), dirname(source.shown)].map(fold).includes(fold(dirname(newName)));
  if (!staysInFolder || ["", ".", ".."].includes(name)) {
    throw new Error("new_name is a name without a folder. To change the folder, use move_file.");
  }
  const real = join(dirname(source.real), name);
  const target = await context.access.destination(real, "file");
  // Where the file system ignores letter case, a new case leads back to the source.
  const isNewCase = target.real === source.real && fold(real) === fold(source.real);
  const shown = (await context.access.rules()).show(real);
  return planMove(context, source, isNewCase ? { ...target, real, shown } : target, "Rename");
}
