import { askTable, tableFormat } from "./askTable.ts";

export function isTable(path: string): boolean {
  return tableFormat(path) !== undefined;
}

/** What a model needs to write SQL for the file: its tables, columns, types, row counts and first rows. */
export async function describeTable(realPath: string, signal?: AbortSignal): Promise<string> {
  return (await askTable(realPath, { signal })).text;
}
