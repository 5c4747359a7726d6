import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { app, dialog, Menu } from "electron";
import { dataFolder } from "../platform/folders.ts";
import { messageOf } from "../protocol/errors.ts";
import { answerCommands } from "./answerCommands.ts";
import { openWindow } from "./openWindow.ts";
import { registerPageScheme, servePage } from "./servePage.ts";

async function start(): Promise<void> {
  const profile = join(dataFolder(), "window");
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  accessSync(profile, constants.W_OK);
  app.setPath("userData", profile);
  if (!app.requestSingleInstanceLock()) return app.quit();
  registerPageScheme();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);

  await app.whenReady();
  servePage();
  const window = openWindow(join(profile, "bounds.json"));
  // Loaded only now, while the page's process starts.
  const connection = import("./connectWorkstation.ts").then(({ connectWorkstation }) => connectWorkstation(window));
  answerCommands(window, connection);
  await connection;
}

start().catch(async (error: unknown) => {
  console.error(messageOf(error));
  await app.whenReady();
  dialog.showErrorBox("Deskhand cannot open its data", `${messageOf(error)}\n\nData folder: ${dataFolder()}`);
  app.exit(1);
});
