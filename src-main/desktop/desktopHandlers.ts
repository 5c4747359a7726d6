import { join } from "node:path";
import { app, type BrowserWindow, clipboard, dialog, type OpenDialogOptions, shell } from "electron";

import type { DesktopCommandName, DesktopInput, DesktopOutput } from "../protocol/desktop.ts";
import { isOpenableLink } from "../protocol/isOpenableLink.ts";

type DesktopHandlers = { [Name in DesktopCommandName]: (input: DesktopInput<Name>) => Promise<DesktopOutput[Name]> };

const pickers: Record<DesktopInput<"desktop.pick">["kind"], OpenDialogOptions> = {
  model: {
    title: "Choose a model",
    properties: ["openFile"],
    filters: [{ name: "GGUF models", extensions: ["gguf"] }],
  },
  folder: { title: "Choose a folder", properties: ["openDirectory", "createDirectory"] },
  files: { title: "Attach files", properties: ["openFile", "multiSelections"] },
};

export function desktopHandlers(window: BrowserWindow): DesktopHandlers {
  return {
    "desktop.pick": async ({ kind }) => (await dialog.showOpenDialog(window, pickers[kind])).filePaths,
    "desktop.save": async ({ name, text }) => {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath("documents"), name.replaceAll(/[/:\p{C}]/gu, "-")),
        properties: ["showOverwriteConfirmation", "createDirectory"],
      });
      const { default: writeFileAtomic } = await import("write-file-atomic");
      if (!canceled) await writeFileAtomic(filePath, text);
      return !canceled;
    },
    "desktop.copy": async ({ text }) => {
      await clipboard.writeText(text);
    },
    "desktop.openLink": async ({ url }) => {
      if (!isOpenableLink(url)) throw new Error("Deskhand opens only http, https and mailto links.");
      await shell.openExternal(new URL(url).href);
    },
  };
}
