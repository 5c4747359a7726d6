import "./exitOnError.ts";
import { rmSync } from "node:fs";
import { stamp } from "./runtime/ensureBuild.js";
import { run } from "./runtime/steps.js";

// What this writes into out/ must not pass for a full build.
rmSync(stamp);

// Reloads the window as its source changes. Chromium's sandbox refuses to start as root.
const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
run("electron-vite", ["dev", ...(process.getuid?.() === 0 ? ["--noSandbox"] : [])], {
  env: { ...env, ELECTRON_EXEC_PATH: process.execPath },
  stdio: "inherit",
});
