import { type BrowserWindow, ipcMain } from "electron";
import type { Reply } from "../protocol/desktop.ts";
import { messageOf } from "../protocol/errors.ts";
import type { RunCommand } from "./connectWorkstation.ts";
import { pageUrl } from "./servePage.ts";

/** The one IPC channel. It answers only the top frame of Deskhand's own page. */
export function answerCommands(window: BrowserWindow, connection: Promise<RunCommand>): void {
  const { webContents } = window;
  ipcMain.handle("command", async ({ senderFrame }, name: unknown, input: unknown): Promise<Reply> => {
    try {
      if (senderFrame !== webContents.mainFrame || senderFrame.url !== pageUrl) {
        throw new Error("Only Deskhand's own window can send commands.");
      }
      return { value: await (await connection)(String(name), input) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  });
}
