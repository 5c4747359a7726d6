import type { Item } from "../../src-main/protocol/items.ts";
import { openStore } from "../../src-main/store/openStore.ts";

/** Fills a data folder with conversations of one turn, and a newest one of many. A turn is four items. */
export function seedConversations(dataFolder: string, size: { conversations: number; turnsInLongest: number }): void {
  const store = openStore(dataFolder);
  const add = (title: string, turns: number): void => {
    const { id } = store.conversations.create({ title });
    for (let turn = 0; turn < turns; turn++) for (const item of itemsOfTurn(turn, title)) store.items.save(id, item);
  };
  store.transaction(() => {
    for (let index = 1; index < size.conversations; index++) add(`Topic ${index}`, 1);
    add("The long one", size.turnsInLongest);
  });
  store.close();
}

function itemsOfTurn(number: number, title: string): Item[] {
  const turn = crypto.randomUUID();
  const base = () => ({ id: crypto.randomUUID(), turn, createdAt: Date.now() });
  const text = `Answer ${number}: the **report** on ${title} has two parts.\n\n- Costs rose in \`March\`\n- Sales were flat`;
  return [
    { ...base(), kind: "user", text: `Question ${number}?`, attachments: [] },
    {
      ...base(),
      kind: "call",
      step: null,
      tool: "read_file",
      server: null,
      arguments: { path: "report.md" },
      status: "ok",
      result: "A line of the report.\n".repeat(50),
      display: [],
    },
    { ...base(), kind: "step", status: "complete", text, thinking: "", raw: text, offered: [] },
    { ...base(), kind: "record", outcome: "completed", callsRun: 0, changes: [], irreversible: [], undone: false },
  ];
}
