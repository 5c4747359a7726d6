import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../protocol/errors.ts";
import { markHidden } from "../protocol/visible.ts";
import { addDoctorCommand } from "./doctor.ts";
import { launchWindow } from "./launchWindow.ts";
import { addRunCommand } from "./run.ts";
import { addServeCommand } from "./serve.ts";
import { addUndoCommand } from "./undo.ts";
import { UsageError } from "./usageError.ts";

const program = new Command("deskhand")
  .description(`${manifest.description}.\nWith no command, it opens the window.`)
  .version(manifest.version)
  .exitOverride();
for (const add of [addRunCommand, addUndoCommand, addServeCommand, addDoctorCommand]) add(program);

async function main(words: string[]): Promise<void> {
  if (words.length > 0) await program.parseAsync(words, { from: "user" });
  else if (process.platform === "darwin" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) await launchWindow();
  else {
    console.error("There is no display for the window, so this is the terminal chat.");
    await main(["run"]);
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`error: ${markHidden(messageOf(error))}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
});
