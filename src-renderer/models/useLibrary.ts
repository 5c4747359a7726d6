import type { ModelLibrary } from "../../src-main/protocol/models.ts";
import { useStore } from "../state/store.ts";
import { type Loaded, useCommand } from "../state/useCommand.ts";

/** Read again when a download finishes. */
export function useLibrary(): Loaded<ModelLibrary> {
  const finished = useStore(({ downloads }) => downloads.filter(({ state }) => state === "done").length);
  return useCommand("models.library", {}, finished);
}
