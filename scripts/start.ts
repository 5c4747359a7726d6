import "./exitOnError.ts";
import { join } from "node:path";
import { messageOf } from "../src-main/protocol/errors.ts";
import { copySampleFolder } from "../src-main/workstation/sampleFolder.ts";
import { hasDisplay } from "./hasDisplay.ts";
import { ensureModelsForUse } from "./models/ensureModels.ts";
import { ensureDebianPackages } from "./runtime/ensureSystemPackages.js";
import { root, say } from "./runtime/steps.js";

// Deskhand starts without either, and then says itself what is missing.
const carryOn = (error: unknown): void => say(messageOf(error));
await ensureDebianPackages(["bubblewrap"]).catch(carryOn);
await ensureModelsForUse().catch(carryOn);

const args = process.argv.slice(2);
if (args[0] !== "--set-up-only") {
  if (!hasDisplay) {
    const sample = await copySampleFolder();
    say(`there is no display, so this is the terminal chat, on ${sample}`);
    say('try "When does the train in trip.md leave?" or "Add buy stamps to todo.txt"');
    args.unshift("run", "--folder", sample);
  }
  process.execve?.(process.execPath, [process.execPath, join(root, "out/main/cli.js"), ...args], process.env);
}
