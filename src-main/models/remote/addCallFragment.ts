import { jsonOrNull } from "../../protocol/jsonOrNull.ts";
import type { CallFragment } from "./chunkSchema.ts";

export type StreamedCall = Pick<CallFragment, "index" | "id"> & { name: string; json: string };

/** Servers differ in whether `index` and `id` are sent, repeated or distinct, so neither is trusted alone. */
export function addCallFragment(calls: StreamedCall[], { index, id, function: part }: CallFragment): void {
  const name = part?.name ?? "";
  const input = part?.arguments ?? "";
  const json = typeof input === "string" ? input : JSON.stringify(input);
  const atIndex = (call: StreamedCall): boolean => index == null || call.index === index;
  const open = calls.findLast((call) => id && call.id === id && atIndex(call)) ?? calls.findLast(atIndex);

  if (open && !(name && open.name && startsAnother(open, id, name, json))) {
    open.id ||= id;
    open.name ||= name;
    open.json += json;
  } else if (name || json) calls.push({ index, id, name, json });
}

function startsAnother(open: StreamedCall, id: CallFragment["id"], name: string, json: string): boolean {
  if (name !== open.name || (id && open.id && id !== open.id)) return true;
  const mayOpen = json === "" ? !id : json.trimStart().startsWith("{");
  return mayOpen && jsonOrNull(open.json) !== null;
}
