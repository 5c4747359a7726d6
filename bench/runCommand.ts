import type { Command } from "commander";
import { messageOf } from "../src-main/protocol/errors.ts";

/** Leaves through `process.exit`, whose listeners end the processes that are still running. */
export async function runCommand(command: Command): Promise<void> {
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  await command.parseAsync(process.argv.slice(2), { from: "user" }).catch((error) => {
    console.error(messageOf(error));
    process.exit(1);
  });
}
