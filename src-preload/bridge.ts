import { contextBridge, ipcRenderer, webUtils } from "electron";
import type { Bridge } from "../src-main/protocol/desktop.ts";

contextBridge.exposeInMainWorld("deskhand", {
  invoke: (name, input) => ipcRenderer.invoke("command", name, input),
  subscribe: (listener) => void ipcRenderer.on("event", (_sender, event) => listener(event)),
  pathOf: (file) => webUtils.getPathForFile(file),
} satisfies Bridge);
