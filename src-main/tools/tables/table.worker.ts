import { basename } from "node:path";
import { totalsQuery } from "../../agent/lookUpText.ts";
import type { ToolResult } from "../../agent/tool.ts";
import { messageOf } from "../../protocol/errors.ts";
import { serveJobs } from "../jobs/serveJobs.ts";
import type { TableFormat } from "./askTable.ts";
import { describeSource } from "./describeSource.ts";
import { describeTotals } from "./describeTotals.ts";
import { loadSheets } from "./loadSheets.ts";
import { openDatabaseCopy } from "./openDatabaseCopy.ts";
import { readSheets } from "./readSheets.ts";
import { runQuery } from "./runQuery.ts";
import type { Source } from "./source.ts";
import { addSqlFunctions } from "./sqlFunctions.ts";

/** Without `sql`, the result describes the file. `scratch` names a folder that does not exist yet. */
export type TableJob = { path: string; format: TableFormat; state: string; scratch: string; sql?: string };

type Loaded = { state: string; source: Source; description: string };

const maxLoadedFiles = 4;
/** By path, least recently used first. */
const loaded = new Map<string, Loaded>();

async function load({ path, format, state, scratch }: TableJob): Promise<Loaded> {
  try {
    const source =
      format === "sqlite" ? await openDatabaseCopy(path, scratch) : loadSheets(await readSheets(path, format));
    source.database.exec("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON");
    addSqlFunctions(source.database);
    return { state, source, description: describeSource(source) };
  } catch (error) {
    throw new Error(`${basename(path)} cannot be read as a table. ${messageOf(error)}`);
  }
}

function unload(path: string): void {
  loaded.get(path)?.source.database.close();
  loaded.delete(path);
}

serveJobs(async (job: TableJob): Promise<ToolResult> => {
  if (loaded.get(job.path)?.state !== job.state) unload(job.path);
  const file = loaded.get(job.path) ?? (await load(job));
  loaded.delete(job.path);
  loaded.set(job.path, file);
  for (const path of [...loaded.keys()].slice(0, -maxLoadedFiles)) unload(path);
  if (job.sql === totalsQuery) {
    const { source } = file;
    return { text: source.tables.flatMap((table) => describeTotals(source, table)).join("\n") };
  }
  return job.sql === undefined ? { text: file.description } : runQuery(file.source, job.sql);
});
