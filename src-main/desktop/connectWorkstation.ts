import { app, type BrowserWindow } from "electron";
import { type CommandName, commands } from "../protocol/commands.ts";
import { type DesktopCommandName, type DesktopEvent, desktopCommands } from "../protocol/desktop.ts";
import { openWorkstation } from "../workstation/openWorkstation.ts";
import { desktopHandlers } from "./desktopHandlers.ts";
import { installMenus } from "./installMenus.ts";
import { notifyInBackground } from "./notifyInBackground.ts";

/** Takes a name and an input that nothing has checked yet. */
export type RunCommand = (name: string, input: unknown) => Promise<unknown>;

export function connectWorkstation(window: BrowserWindow): RunCommand {
  const handlers = desktopHandlers(window);
  const workstation = openWorkstation({ openUrl: (url) => handlers["desktop.openLink"]({ url }) });
  const send = (event: DesktopEvent): void => {
    if (!window.isDestroyed()) window.webContents.send("event", event);
  };
  workstation.subscribe(send);
  workstation.subscribe((event) => notifyInBackground(window, event));
  installMenus(window, (action) => send({ type: "menu", action }));

  // Ctrl+C arrives twice, from the terminal and from the launcher, and Electron's own handler dies at the second.
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => app.quit());
  app.on("will-quit", (event) => {
    event.preventDefault();
    void workstation.close().finally(() => app.exit());
  });

  return async (name, input) => {
    if (Object.hasOwn(commands, name)) return workstation.invoke(name as CommandName, input as never);
    if (!Object.hasOwn(desktopCommands, name)) throw new Error(`There is no command named ${name}.`);
    const desktopName = name as DesktopCommandName;
    return handlers[desktopName](desktopCommands[desktopName].parse(input) as never);
  };
}
