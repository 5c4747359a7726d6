import { applyEvent, type View } from "../../src-main/protocol/applyEvent.ts";
import type { MenuAction } from "../../src-main/protocol/desktop.ts";
import type { Event } from "../../src-main/protocol/events.ts";
import { invoke } from "./invoke.ts";
import { getState, setState } from "./store.ts";

export async function followEvents(onMenu: (action: MenuAction) => void): Promise<void> {
  const queue: Event[] = [];
  const flush = (): void => {
    if (getState().screen !== "starting") setState(queue.splice(0).reduce<View>(applyEvent, getState()));
  };
  deskhand.subscribe((event) => {
    if (event.type === "menu") return onMenu(event.action);
    queue.push(event);
    // However fast the model writes, the page renders once a frame.
    if (event.type !== "item.delta") flush();
    else if (queue.length === 1) requestAnimationFrame(flush);
  });
  const snapshot = await invoke("app.snapshot", {});
  const isFirstRun = snapshot.model.choice === null && snapshot.conversations.length === 0;
  setState({
    ...snapshot,
    listedUntil: snapshot.conversations.at(-1)?.updatedAt,
    screen: isFirstRun ? "welcome" : "chat",
  });
  flush();
}
