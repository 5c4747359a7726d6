import type { Plan, Tool } from "../../agent/tool.ts";
import { textParameters } from "../general/textParameters.ts";
import type { Access } from "../grants/createAccess.ts";
import { askTable } from "./askTable.ts";

export function tableTool(access: Pick<Access, "readable">): Tool {
  return {
    name: "query_table",
    server: null,
    fileTool: true,
    description: "Count, total, average or filter the rows of a CSV file, spreadsheet or database with SQL.",
    parameters: textParameters({ path: "The CSV, TSV, XLSX or SQLite file", sql: "One SQLite SELECT statement" }),
    plan: async (input): Promise<Plan> => {
      const { real, shown, sensitive } = await access.readable(String(input.path));
      const sql = String(input.sql);
      return {
        arguments: { path: shown, sql },
        effect: "read",
        futile: /^\s*(update|insert|delete|replace|alter|create|drop)\b/i.test(sql),
        sensitive,
        readsUserFiles: true,
        preview: { title: `Query ${shown}`, detail: sql },
        fingerprint: real,
        run: ({ signal }) => askTable(real, { sql, signal }),
      };
    },
  };
}
