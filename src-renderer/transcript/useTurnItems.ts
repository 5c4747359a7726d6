import { useMemo } from "react";
import type { Item } from "../../src-main/protocol/items.ts";
import { useStore } from "../state/store.ts";

export function useTurnItems(turn: string): Item[] {
  const items = useStore((state) => state.page?.items);
  return useMemo(() => items?.filter((item) => item.turn === turn) ?? [], [items, turn]);
}
