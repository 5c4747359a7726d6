// The least that an Electron app can do, as the baseline for the window's start.
const { app, BrowserWindow, Menu } = require("electron");

Menu.setApplicationMenu(null);
app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1180, height: 780 }).loadURL("data:text/html,<textarea></textarea>"));
