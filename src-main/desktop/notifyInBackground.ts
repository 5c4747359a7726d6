import { type BrowserWindow, Notification } from "electron";
import type { Event } from "../protocol/events.ts";

/** The text names no file: notifications show on lock screens, and Linux reads their body as markup. */
export function notifyInBackground(window: BrowserWindow, event: Event): void {
  if (event.type !== "approvals.asked" && event.type !== "question.asked") return;
  if (window.isDestroyed() || window.isFocused()) return;
  const count = event.type === "approvals.asked" ? event.approvals.length : 0;
  const waiting =
    count > 1 ? `${count} actions are waiting for your approval.` : "An action is waiting for your approval.";
  const notification = new Notification({
    title: "Deskhand needs you",
    body: count === 0 ? "A server has a question for you." : waiting,
  });
  notification.on("click", () => window.show());
  notification.show();
  window.once("focus", () => notification.close());
}
