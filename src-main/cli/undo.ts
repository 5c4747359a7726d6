import type { Command } from "commander";
import { markHiddenInLine } from "../protocol/visible.ts";
import { blamingUsage } from "./usageError.ts";

export function addUndoCommand(program: Command): void {
  program
    .command("undo")
    .description("revert the file changes of a conversation's latest turn that made any")
    .argument("<conversation>", "the id that `run` printed")
    .option("--force", "also overwrite files that have changed since")
    .option("--json", "print the outcome as JSON")
    .action(undo);
}

async function undo(conversation: string, { force, json }: { force?: boolean; json?: boolean }): Promise<void> {
  const { openWorkstation } = await import("../workstation/openWorkstation.ts");
  const { invoke, close } = openWorkstation({ servers: [] });
  try {
    await blamingUsage(() => invoke("conversations.open", { conversation }));
    const outcome = await invoke("turns.undo", { conversation, force });
    if (json) console.log(JSON.stringify({ type: "undone", ...outcome }));
    else for (const line of outcome.reverted) console.log(markHiddenInLine(line));
    if (outcome.conflicts.length > 0) {
      const conflicts = outcome.conflicts.map((line) => `\n  ${markHiddenInLine(line)}`).join("");
      const remedy = force || outcome.reverted.length > 0 ? "" : "\nTo revert changed files all the same, add --force.";
      throw new Error(
        `${outcome.reverted.length > 0 ? "The rest was not" : "Nothing was"} undone.${conflicts}${remedy}`,
      );
    }
  } finally {
    await close();
  }
}
