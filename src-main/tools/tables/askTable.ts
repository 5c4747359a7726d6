import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import type { ToolResult } from "../../agent/tool.ts";
import { fileState } from "../jobs/fileState.ts";
import { openJobWorker } from "../jobs/openJobWorker.ts";
import type { TableJob } from "./table.worker.ts";

const megabytes = { text: 200, xlsx: 50, sqlite: 1000 };

export type TableFormat = keyof typeof megabytes;

const formats = new Map<string, TableFormat>([
  [".csv", "text"],
  [".tsv", "text"],
  [".xlsx", "xlsx"],
  [".sqlite", "sqlite"],
  [".sqlite3", "sqlite"],
  [".db", "sqlite"],
]);

// Shared by describing and querying, so that a file is loaded once for both.
const runJob = openJobWorker<TableJob, ToolResult>("table", import.meta.url);

export function tableFormat(path: string): TableFormat | undefined {
  return formats.get(extname(path).toLowerCase());
}

/** Answers `sql` on the file, or describes the file when there is none. */
export async function askTable(
  path: string,
  { sql, signal, seconds = 30 }: { sql?: string; signal?: AbortSignal; seconds?: number },
): Promise<ToolResult> {
  const name = basename(path);
  const format = tableFormat(path);
  if (!format) throw new Error(`${name} is not a table. query_table reads CSV, TSV, XLSX and SQLite files.`);
  let state = await fileState(path, megabytes[format]);
  // A database's latest changes may be in its log alone.
  if (format === "sqlite") state += await fileState(`${path}-wal`, Number.POSITIVE_INFINITY).catch(() => "");
  const file = { path, format, state, scratch: join(tmpdir(), `deskhand-table-${randomUUID()}`) };
  try {
    const description = await runJob(file, { what: `Loading ${name}`, seconds: 180, signal });
    return sql === undefined ? description : await runJob({ ...file, sql }, { what: "The query", seconds, signal });
  } finally {
    // A worker that is killed while it copies a database cannot tidy up.
    await rm(file.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
