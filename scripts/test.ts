import "./exitOnError.ts";
import { globSync, readFileSync } from "node:fs";
import { messageOf } from "../src-main/protocol/errors.ts";
import { hasDisplay } from "./hasDisplay.ts";
import { ensureTestModels } from "./models/ensureModels.ts";
import { ensureDebianPackages } from "./runtime/ensureSystemPackages.js";
import { run, say } from "./runtime/steps.js";

const listed = globSync("test/**/debian-packages.txt").flatMap(
  (file) => readFileSync(file, "utf8").replaceAll(/#.*/g, "").match(/\S+/g) ?? [],
);
await ensureDebianPackages([...new Set(["bubblewrap", ...(hasDisplay ? [] : ["xvfb", "xauth"]), ...listed])]);
const env = { ...(await ensureTestModels()), ...process.env };

const windowTests = ["node_modules/@playwright/test/cli.js", "test"];
const stages: [title: string, program: string, args: string[]][] = [
  ["lint and types", "npm", ["run", "-s", "lint"]],
  ["tests", process.execPath, ["node_modules/vitest/vitest.mjs", "run"]],
  hasDisplay
    ? ["window tests", process.execPath, windowTests]
    : ["window tests", "xvfb-run", ["-a", "-s", "-screen 0 1600x1000x24", process.execPath, ...windowTests]],
];

const failures: string[] = [];
for (const [title, program, args] of stages) {
  say(title);
  try {
    run(program, args, { env, stdio: "inherit" });
  } catch (error) {
    failures.push(`${title}: ${messageOf(error)}`);
  }
}
if (failures.length > 0) throw new Error(failures.join("\n"));
say("all passed");
