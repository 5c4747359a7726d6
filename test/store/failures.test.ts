import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openDatabase } from "../../src-main/store/openDatabase.ts";
import { openStore } from "../../src-main/store/openStore.ts";
import { scratchFolder } from "../support/scratchFolder.ts";

function usedFolder() {
  const folder = scratchFolder();
  const store = openStore(folder);
  store.conversations.create({ title: "Kept" });
  store.close();
  return { folder, path: join(folder, "deskhand.db") };
}

function titlesIn(folder) {
  const store = openStore(folder);
  try {
    return store.conversations.list().map(({ title }) => title);
  } finally {
    store.close();
  }
}

test("a database from a newer version is refused and left as it is", () => {
  const { folder, path } = usedFolder();
  expect(titlesIn(folder)).toEqual(["Kept"]);
  new Sqlite(path).exec("PRAGMA user_version = 999; PRAGMA journal_mode = DELETE").close();
  const before = readFileSync(path);
  expect(() => titlesIn(folder)).toThrow(/newer version of Deskhand.*Update/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test.each([
  ["its header is overwritten", (bytes) => bytes.fill("x", 0, 100)],
  ["its pages are overwritten", (bytes) => bytes.fill("x", 4096)],
  ["it is cut short", (bytes) => bytes.subarray(0, 6000)],
])("a damaged database is named and left as it is: %s", (_, damage) => {
  const { folder, path } = usedFolder();
  const damaged = damage(readFileSync(path));
  writeFileSync(path, damaged);
  expect(() => titlesIn(folder)).toThrow(/is damaged.*backup/);
  expect(readFileSync(path).equals(damaged)).toBe(true);
});

test("a read-only data folder is named, and opens again once it is writable", () => {
  const { folder, path } = usedFolder();
  chmodSync(path, 0o444);
  chmodSync(folder, 0o555);
  // Permissions do not bind root.
  const isRoot = process.geteuid() === 0;
  if (isRoot) process.seteuid(65534);
  try {
    expect(() => titlesIn(folder)).toThrow(/cannot write to its data folder/);
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(folder, 0o700);
    chmodSync(path, 0o600);
  }
  expect(titlesIn(folder)).toEqual(["Kept"]);
});

test("a full disk is named, and the failed transaction leaves nothing", () => {
  const { folder } = usedFolder();
  const sql = openDatabase(folder);
  // Past this limit SQLite fails just as it does on a full disk.
  sql.get("PRAGMA max_page_count = 1");
  const overfill = () => {
    sql.run("UPDATE conversations SET title = 'Lost'");
    sql.run("INSERT INTO settings VALUES ('large', ?)", "x".repeat(1e6));
  };
  expect(() => sql.transaction(overfill)).toThrow(/is full.*Free some space/);
  sql.close();
  expect(titlesIn(folder)).toEqual(["Kept"]);
});
