import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { askTable } from "../../src-main/tools/tables/askTable.ts";

/** A folder for one test file, and a short way to query what is saved in it. */
export function tableFiles() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tables-")));
  afterAll(() => rmSync(folder, { recursive: true }));
  let count = 0;
  const save = (content, name = `t${count++}.csv`) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const query = async (path, sql) => {
    const { text, display } = await askTable(path, { sql });
    return { text, ...display[0] };
  };
  return { folder, save, query, rowsOf: async (path, sql) => (await query(path, sql)).rows };
}
