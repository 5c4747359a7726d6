import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { app, BrowserWindow, nativeTheme, type Rectangle, screen } from "electron";
import { resourcePath } from "../platform/resources.ts";
import { pageUrl } from "./servePage.ts";

type Placement = Partial<Rectangle> & { maximized?: boolean };

export function openWindow(placementFile: string): BrowserWindow {
  const { maximized, ...bounds } = readPlacement(placementFile);
  const window = new BrowserWindow({
    width: 1180,
    height: 780,
    ...bounds,
    minWidth: 720,
    minHeight: 480,
    title: "Deskhand",
    icon: resourcePath("icon.png"),
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#17181b" : "#ffffff",
    webPreferences: {
      preload: join(import.meta.dirname, "../preload/bridge.cjs"),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  window.on("close", () => {
    try {
      writeFileSync(placementFile, JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }));
    } catch {
      // A full disk must not keep the window open.
    }
  });
  app.on("second-instance", () => {
    if (window.isMinimized()) window.restore();
    window.show();
  });

  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: "deny" }));
  webContents.on("will-frame-navigate", (event) => event.preventDefault());
  // The page holds nothing that the workstation does not, so a crashed one is simply loaded again.
  webContents.on("render-process-gone", (_event, { reason }) => {
    if (reason === "crashed" || reason === "oom") webContents.reload();
  });
  void window.loadURL(pageUrl);
  return window;
}

function readPlacement(file: string): Placement {
  try {
    const { x, y, width, height, maximized } = JSON.parse(readFileSync(file, "utf8"));
    const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
    const isOnScreen = x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y;
    return { width, height, maximized, ...(isOnScreen && { x, y }) };
  } catch {
    return {};
  }
}
