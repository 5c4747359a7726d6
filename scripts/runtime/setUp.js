// Takes the arguments that Electron's Node is about to get, makes ready what they need, and prints Electron's path.
// Without arguments it only builds.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureBuild } from "./ensureBuild.js";
import { ensureElectron } from "./ensureElectron.js";
import { ensureLibraries } from "./ensureSystemPackages.js";
import { cache, isCheckout, run, say } from "./steps.js";

const [script, command, ...options] = process.argv.slice(2);
const wantsDefaultModel =
  (command === "run" || command === "serve") &&
  !options.some((option) => /^(-h$|--(help|model|endpoint)\b)/.test(option));

try {
  await ensureBuild();
  if (script) {
    await ensureLibraries();
    const electron = await ensureElectron();
    if (isCheckout && wantsDefaultModel && !existsSync(join(cache, "models"))) {
      run(electron, ["scripts/start.ts", "--set-up-only"], { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } });
    }
    console.log(electron);
  }
} catch (error) {
  say(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
