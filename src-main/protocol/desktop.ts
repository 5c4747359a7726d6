import { z } from "zod";
import type { Event } from "./events.ts";

/** What only the desktop host can do for the window. */
export const desktopCommands = {
  "desktop.pick": z.object({ kind: z.enum(["model", "folder", "files"]) }),
  "desktop.save": z.object({ name: z.string(), text: z.string() }),
  "desktop.copy": z.object({ text: z.string() }),
  "desktop.openLink": z.object({ url: z.string() }),
};

export type DesktopCommandName = keyof typeof desktopCommands;
export type DesktopInput<Name extends DesktopCommandName> = z.infer<(typeof desktopCommands)[Name]>;
export type DesktopOutput = {
  /** Empty when the user cancelled. */
  "desktop.pick": string[];
  /** False when the user cancelled. */
  "desktop.save": boolean;
  "desktop.copy": undefined;
  "desktop.openLink": undefined;
};

export type MenuAction =
  | "newConversation"
  | "search"
  | "next"
  | "previous"
  | "grantFolder"
  | "export"
  | "stop"
  | "sidebar"
  | "inspector"
  | "settings"
  | "doctor";

export type DesktopEvent = Event | { type: "menu"; action: MenuAction };

/** Errors cross as values, because Electron rewords a rejection's message. */
export type Reply = { value: unknown } | { error: string };

/** All that the page can reach outside itself. */
export type Bridge = {
  invoke(name: string, input: unknown): Promise<Reply>;
  subscribe(listener: (event: DesktopEvent) => void): void;
  pathOf(droppedFile: File): string;
};
