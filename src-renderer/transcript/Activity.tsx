import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { describeLoad } from "../models/describeLoad.ts";
import { isRunning, type State, useStore } from "../state/store.ts";

/** Says what a running turn is busy with, whenever nothing else on the page does. */
export function Activity(): ReactNode {
  const activity = useStore(describeActivity);
  return (
    <p className="activity row muted" role="status">
      {activity && <LoaderCircle className="spin" />}
      {activity}
    </p>
  );
}

function describeActivity(state: State): string {
  const last = state.page?.items.at(-1);
  const { load } = state.model;
  if (!last || !isRunning(state) || last.kind === "record" || state.streams[last.id]?.text) return "";
  if (state.approvals.some(({ conversation }) => conversation === state.page?.conversation)) return "";
  return load.state === "loading" || load.state === "preparing" ? describeLoad(load) : "Working…";
}
