import { homedir } from "node:os";
import { join } from "node:path";
import { _electron } from "@playwright/test";

export const repository = join(import.meta.dirname, "../..");

/** Keeps the app away from the real user's data, models and other apps. */
export function environmentFor(home: string): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(ELECTRON_RUN_AS_NODE|XDG_(CONFIG|DATA|CACHE)_HOME|HF_|OLLAMA_|OPENAI_|DBUS_)/.test(name),
  );
  // X11 looks for its key in the home folder.
  const XAUTHORITY = join(homedir(), ".Xauthority");
  return { XAUTHORITY, ...Object.fromEntries(inherited), HOME: home, DESKHAND_DATA_DIR: join(home, "data") };
}

/** Starts the built app. Tests run on Electron's own Node, so this process's binary is the one to start. */
export async function launchApp(home: string, { entry = repository, env = {} } = {}) {
  const app = await _electron.launch({
    executablePath: process.execPath,
    args: [entry],
    env: { ...environmentFor(home), ...env },
  });
  return { app, page: await app.firstWindow() };
}
