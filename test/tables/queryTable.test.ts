import { existsSync, mkdirSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { createAccess } from "../../src-main/tools/grants/createAccess.ts";
import { askTable } from "../../src-main/tools/tables/askTable.ts";
import { describeTable } from "../../src-main/tools/tables/describeTable.ts";
import { tableTool } from "../../src-main/tools/tables/tableTool.ts";
import { tableFiles } from "./tableFiles.ts";

const { folder, save, query, rowsOf } = tableFiles();
const shop = save(
  "Day,Category,Unit Price (€),Qty,Order\n2024-01-31,Food,0.10,3,a\n2024-04-02,food,0.20,4,b\n2024-04-03,École,1000000.10,1,c\n",
  "shop.csv",
);
const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";

test("B5: the count and the total of a 500-row CSV are exact, inside a grant only", async () => {
  const cents = Array.from({ length: 500 }, (_, index) => (index * 7919) % 100_003);
  mkdirSync(join(folder, "granted"));
  save(
    `id,amount\n${cents.map((value, index) => `${index + 1},${(value / 100).toFixed(2)}`).join("\n")}`,
    "granted/sales.csv",
  );
  const grants = [{ path: join(folder, "granted"), writable: false }];
  const tool = tableTool(createAccess({ grants, dataFolder: join(folder, "data") }));
  const plan = await tool.plan({ path: "sales.csv", sql: "SELECT count(*) AS n, sum(amount) AS total FROM sales" });
  const result = await plan.run({ signal: new AbortController().signal, onProgress() {} });

  const total = cents.reduce((sum, value) => sum + value) / 100;
  expect(plan).toMatchObject({ effect: "read", readsUserFiles: true });
  expect(result.text).toBe(`n | total\n500 | ${total}`);
  expect(result.display).toEqual([{ type: "table", columns: ["n", "total"], rows: [[500, total]], totalRows: 1 }]);
  await expect(tool.plan({ path: shop, sql: "SELECT 1" })).rejects.toMatchObject({ folder });
});

test("the description has simple names, types, the row count and the tool", async () => {
  const text = await describeTable(shop);
  expect(text).toContain(
    "Table shop has 3 rows and the columns day (date), category (text), unit_price (number), qty (number), order_ (text).",
  );
  expect(text).toContain("Values of category: 'Food', 'École'.");
  expect(text).toContain("query_table");
});

describe("SQL as a small model writes it", () => {
  test.each([
    ["SELECT count(*) FROM anything", 3],
    ["SELECT count(*) FROM table;", 3],
    ["SELECT max(shop.qty) FROM data/shop.csv WHERE qty < 4", 3],
    ["```sql\nSELECT max(s.qty) FROM 'my shop.csv' s\n```", 4],
    ["WITH big AS (SELECT * FROM t WHERE qty > 1) SELECT count(*) FROM big", 2],
    ["SELECT count(*) FROM (SELECT a.qty FROM t a, t b)", 9],
    ['SELECT sum("Unit Price (€)") FROM t WHERE Category = "FOOD"', 0.3],
    ["SELECT count(*) FROM t WHERE trim(category) NOT IN ('x', 'fOOd')", 1],
    ["SELECT count(*) FROM t WHERE category = 'éCOLE'", 1],
    ["SELECT count(*) FROM t WHERE lower(category) = 'école'", 1],
    ["SELECT count(*) FROM t WHERE category LIKE '%éc_l%'", 1],
    ["SELECT count(*) FROM (SELECT 1 FROM t GROUP BY category)", 2],
    ["SELECT count(*) FROM t WHERE YEAR(day) = 2024 AND quarter(day) = 2", 2],
    ['SELECT count(*) FROM t WHERE strftime("%m", day) = "04"', 2],
    ["SELECT qty / 2 FROM t LIMIT 1", 1.5],
    ["SELECT sum(unit_price * qty) FROM t WHERE qty > 1", 1.1],
    ["SELECT sum(1 / 3) FROM t", 1],
    ["SELECT max(unit_price) - 1000000 FROM t", 0.1],
    ["SELECT sum(qty) OVER (ORDER BY day ROWS 1 PRECEDING) FROM t ORDER BY day DESC", 5],
    ["SELECT 'a; FROM b / c' FROM t -- ; DROP", "a; FROM b / c"],
  ])("%s", async (sql, expected) => {
    expect((await rowsOf(shop, sql))[0]).toEqual([expected]);
  });

  test.each([
    ["SELECT price FROM t", /no such column: price[\s\S]*unit_price \(number\)/],
    ['SELECT sum("price") FROM t', /no such column.*single quotes/],
    ["SELECT sum(category) FROM t", /"Food" is not a number/],
    ["SELECT max(category * 2) FROM t", /category holds text/],
    ["SELECT day - 1 FROM t", /julianday/],
    ["SELECT * FROM shop JOIN customers", /no table customers/],
  ])("%s is an error", async (sql, message) => {
    await expect(query(shop, sql)).rejects.toThrow(message);
  });

  test("an empty result lists the values that exist", async () => {
    expect((await query(shop, "SELECT * FROM t WHERE category = 'Foods'")).text).toMatch(/No rows match[\s\S]*'Food'/);
  });
});

describe("a query reaches nothing else", () => {
  const other = join(folder, "other.db");
  new Database(other).exec("CREATE TABLE private(x)").close();
  const copy = join(folder, "copy.db");

  test.each([
    `ATTACH '${other}' AS other`,
    `VACUUM INTO '${copy}'`,
    `SELECT 1; VACUUM INTO '${copy}'`,
    "PRAGMA query_only = OFF",
    "DELETE FROM shop",
    "WITH x AS (SELECT 1) INSERT INTO shop (qty) VALUES (1) RETURNING qty",
    `SELECT load_extension('${other}')`,
  ])("refuses statement %#", async (sql) => {
    await expect(query(shop, sql)).rejects.toThrow(/read-only|not authorized/);
    expect(existsSync(copy)).toBe(false);
    expect(
      await rowsOf(shop, "SELECT count(*), (SELECT count(*) FROM pragma_database_list WHERE file <> '') FROM shop"),
    ).toEqual([[3, 0]]);
  });

  test("a database is read with its log, and nothing is written beside it", async () => {
    const home = join(folder, "database");
    mkdirSync(home);
    const path = join(home, "app.sqlite");
    const database = new Database(path);
    database.exec(
      "PRAGMA journal_mode = WAL; CREATE TABLE people(id INTEGER, name TEXT); INSERT INTO people VALUES (9007199254740993, 'Ann')",
    );
    const onDisk = () => readdirSync(home).map((name) => [name, readFileSync(join(home, name), "hex")]);
    expect(await rowsOf(path, "SELECT id FROM people WHERE name = 'ANN'")).toEqual([["9007199254740993"]]);
    database.exec("INSERT INTO people VALUES (2, 'Bo')");
    expect(await rowsOf(path, "SELECT count(*) FROM people")).toEqual([[2]]);
    database.close();
    const before = onDisk();
    expect(await rowsOf(path, "SELECT sum(id) FROM people")).toEqual([["9007199254740995"]]);
    expect(onDisk()).toEqual(before);
    expect(before).toHaveLength(1);
  });
});

test("an endless query ends on a time-out or on Stop, and the next one works", async () => {
  await expect(askTable(shop, { sql: endless, seconds: 0.2 })).rejects.toThrow(/took longer than 0.2 seconds/);
  await describeTable(shop);
  await expect(askTable(shop, { sql: endless, signal: AbortSignal.timeout(300) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(await rowsOf(shop, "SELECT count(*) FROM t")).toEqual([[3]]);
});

test("a loaded table is kept until its file changes", async () => {
  const path = save("n\n1\n");
  const copyOf = async () => (await rowsOf(path, "SELECT sum(n) FROM t"))[0][0];
  expect(await copyOf()).toBe(1);
  save("n\n2\n", path.slice(folder.length));
  expect(await copyOf()).toBe(2);

  const database = join(folder, "kept.db");
  new Database(database).exec("CREATE TABLE a(x)").close();
  const loadedFrom = () => rowsOf(database, "SELECT file FROM pragma_database_list WHERE name = 'main'");
  const first = await loadedFrom();
  expect(await loadedFrom()).toEqual(first);
  expect(existsSync(first[0][0])).toBe(false);
  new Database(database).exec("INSERT INTO a VALUES (1)").close();
  expect(await loadedFrom()).not.toEqual(first);
});

test("a long result is cut, and says so", async () => {
  const result = await query(
    save(`n\n${Array.from({ length: 1500 }, (_, index) => index).join("\n")}`),
    "SELECT * FROM t",
  );
  expect([result.rows.length, result.totalRows]).toEqual([1000, 1500]);
  expect(result.text).toContain("first 1000 of 1500 rows");
});

test("each sheet of a workbook is a table, found by its name or its columns", async () => {
  const path = join(folder, "book.xlsx");
  const day = { value: new Date("2024-03-01"), type: Date, format: "dd/mm/yyyy" };
  await writeExcelFile([
    { sheet: "Read me", data: [["Remark"], ["None yet"]] },
    {
      sheet: "Q1 Sales",
      data: [
        ["Day", "Amount"],
        [day, 1.125],
        [day, { type: "Formula", value: "B2*2" }],
        [day, 2],
      ],
    },
  ]).toFile(path);
  expect(await rowsOf(path, 'SELECT day FROM "Q1 Sales" LIMIT 1')).toEqual([["2024-03-01"]]);
  const { rows, text } = await query(path, "SELECT sum(amount) FROM book");
  expect(rows).toEqual([[3.125]]);
  expect(text).toMatch(/From table q1_sales[\s\S]*formula with no result, first in row 3/);
  await expect(query(path, "SELECT count(*) FROM book")).rejects.toThrow(/no table book[\s\S]*read_me[\s\S]*q1_sales/);
});

test("a file that is no table, or past the limit, says why", async () => {
  const huge = save("");
  truncateSync(huge, 201e6);
  await expect(describeTable(huge)).rejects.toThrow("is 201 MB; the limit for such a file is 200 MB");
  await expect(describeTable(save(""))).rejects.toThrow("is empty");
  await expect(describeTable(save("plain words ".repeat(50), "a.db"))).rejects.toThrow("not a database");
  await expect(describeTable(save("plain words", "a.xlsx"))).rejects.toThrow("not an XLSX file");
  await expect(describeTable(save("a,b", "a.txt"))).rejects.toThrow("reads CSV, TSV, XLSX and SQLite");
});

test("totals come with the description, and a group's name with its total", async () => {
  const file = save("id,kind,cost\n1,Tea,0.1\n2,tea,0.2\n3,Cake,5\nTotal,,5.3\n", "costs.csv");
  expect(await describeTable(file)).toMatch(/Total cost of all 3 rows: 5.3.\nTotal cost by kind: Cake 5, tea 0.3./i);
  expect(await describeTable(file)).not.toContain("Total id");
  expect((await rowsOf(file, "SELECT sum(cost) FROM t GROUP BY kind"))[0]).toEqual(["Cake", 5]);
  expect(await rowsOf(file, "SELECT sum(cost) FROM t GROUP BY kind ORDER BY 1")).toEqual([[0.3], [5]]);
});
