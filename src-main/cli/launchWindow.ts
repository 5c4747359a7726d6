import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

/** Runs this same Electron binary as the app, and ends with it. */
export async function launchWindow(): Promise<void> {
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
  const app = fileURLToPath(new URL("../..", import.meta.url));
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const window = spawn(process.execPath, [app, ...flags], { env, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => window.kill(signal));
  const [code] = await once(window, "exit");
  process.exitCode = code ?? 1;
}
