import { defineFileTool } from "./defineFileTool.ts";
import { destinationOf } from "./destinationOf.ts";
import { planMove } from "./planMove.ts";

export const moveFile = defineFileTool<{ from: string; to: string }>({
  name: "move_file",
  description: "Move a file or folder.",
  parameters: { from: "What to move", to: "Folder or new path" },
  async plan({ from, to }, context) {
    const source = await context.access.existing(from, { kind: "any", writes: true, itself: true });
    return planMove(context, source, await destinationOf(context.access, source, to), "Move");
  },
});
