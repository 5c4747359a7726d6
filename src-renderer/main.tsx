import "./theme.css";
import "./controls/controls.css";
import { createRoot } from "react-dom/client";
import { messageOf } from "../src-main/protocol/errors.ts";
import { App } from "./shell/App.tsx";
import { runMenuAction } from "./shell/runMenuAction.ts";
import { followEvents } from "./state/followEvents.ts";
import { notify } from "./state/store.ts";

// A command that fails outside a form is reported here, so that no handler has to catch.
addEventListener("unhandledrejection", ({ reason }) => notify(messageOf(reason), "error"));
void followEvents(runMenuAction);
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
