import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from "electron";
import type { MenuAction } from "../protocol/desktop.ts";

const separator: MenuItemConstructorOptions = { type: "separator" };
const roles = (...names: MenuItemConstructorOptions["role"][]): MenuItemConstructorOptions[] =>
  names.map((role) => ({ role }));

export function installMenus(window: BrowserWindow, act: (action: MenuAction) => void): void {
  const item = (label: string, action: MenuAction, accelerator?: string): MenuItemConstructorOptions => ({
    id: action,
    label,
    accelerator,
    click: () => act(action),
  });
  const isMac = process.platform === "darwin";
  const settings = item("Settings…", "settings", "CmdOrCtrl+,");
  const macMenu: MenuItemConstructorOptions = {
    role: "appMenu",
    submenu: [...roles("about"), settings, separator, ...roles("services", "hide", "hideOthers", "unhide", "quit")],
  };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [macMenu] : []),
      {
        label: "&File",
        submenu: [
          item("New Conversation", "newConversation", "CmdOrCtrl+N"),
          item("Grant a Folder…", "grantFolder", "CmdOrCtrl+O"),
          item("Export Conversation…", "export", "CmdOrCtrl+E"),
          separator,
          ...(isMac ? roles("close") : [settings, ...roles("quit")]),
        ],
      },
      { role: "editMenu" },
      {
        label: "&View",
        submenu: [
          item("Sidebar", "sidebar", "CmdOrCtrl+B"),
          item("Inspector", "inspector", "CmdOrCtrl+I"),
          separator,
          ...roles("resetZoom", "zoomIn", "zoomOut", "togglefullscreen"),
        ],
      },
      {
        label: "&Conversation",
        submenu: [
          item("Search", "search", "CmdOrCtrl+K"),
          item("Next", "next", "CmdOrCtrl+]"),
          item("Previous", "previous", "CmdOrCtrl+["),
          separator,
          item("Stop", "stop", "CmdOrCtrl+."),
        ],
      },
      { role: "windowMenu" },
      { role: "help", submenu: [item("Doctor", "doctor"), ...(isMac ? [] : roles("about"))] },
    ]),
  );
  window.webContents.on("context-menu", (_event, { isEditable, selectionText }) => {
    if (isEditable) Menu.buildFromTemplate(roles("cut", "copy", "paste", "selectAll")).popup();
    else if (selectionText) Menu.buildFromTemplate(roles("copy")).popup();
  });
}
