import { expect, test } from "vitest";
import { shorten, splitText } from "../../src-main/tools/files/text.ts";
import { openDesk } from "./desk.ts";

test("B6: no cut falls inside a character", () => {
  const text = "天氣𠮷🙂".repeat(10);
  for (let size = 2; size <= text.length; size++) {
    const pieces = splitText(text, size);
    expect(pieces.join("")).toBe(text);
    expect([...pieces, shorten(text, size)].every((piece) => piece.isWellFormed())).toBe(true);
  }
});

test("a small file comes bare, and the pages of a large one add up to it", async () => {
  const long = Array.from({ length: 1_000 }, (_, n) => `line ${n}\n`).join("");
  const desk = openDesk({ "a.txt": "\uFEFFhello\n", "sub/long.txt": long, "a.bin": Buffer.from([1, 0, 2]) });
  expect(await desk.call("read_file", { path: "a.txt" })).toBe("hello\n");
  expect(await desk.call("read_file", { path: "." })).toBe("a.bin\na.txt\nsub/");
  const pages = await Promise.all([1, 2, 3].map((page) => desk.call("read_file", { path: "long.txt", page })));
  expect(pages[0]).toMatch(/\d\n\n\[Page 1 of 3.*page 2/);
  expect(pages.map((page) => page.replace(/\n\[Page.*$/, "")).join("")).toBe(long);
  await expect(desk.call("read_file", { path: "long.txt", page: 4 })).rejects.toThrow("only 3 pages");
  await expect(desk.call("read_file", { path: "a.bin" })).rejects.toThrow("not UTF-8");
});

test("HTML is read as text and edited as source; a large table is described", async () => {
  const desk = openDesk({
    "a.html": "<html><body><p>Hello <b>there</b></p></body></html>",
    "t.csv": `city,n\n${"Oslo,1\n".repeat(900)}`,
  });
  expect(await desk.call("read_file", { path: "a.html" })).not.toContain("<b>");
  await desk.call("edit_file", { path: "a.html", old_line: "<b>there</b>", new_line: "you" });
  expect(await desk.call("search_files", { text: "hello you" })).toBe("a.html:\nHello you");
  expect(await desk.call("read_file", { path: "t.csv" })).toContain("900");
  expect(await desk.call("read_file", { path: "t.csv", page: 1 })).toMatch(/^city,n\nOslo,1\n/);
});

test("search finds names, phrases, and the passage with most words", async () => {
  const desk = openDesk({
    "Boiler notes.txt": `${"the wall is the same\n".repeat(50)}The boiler's warranty\nends in May 2031.\n`,
    "zh.txt": "今天天气很好。\n甲\n乙\n项目的截止日期是五月三日。\n",
    "many.log": "tick\n".repeat(500),
    "other.log": "tick\n",
    ".hidden": "warranty",
  });
  const search = (text: string, path?: string) => desk.call("search_files", { text, path });
  expect(await search("BOILER")).toMatch(/^Names that match:\nBoiler notes.txt\n\nBoiler notes.txt, line 51:/);
  expect(await search("warranty ends")).toMatch(/^Boiler notes.txt, line 51:.*2031/s);
  expect(await search("when does the warranty of the boiler expire")).toMatch(/closest:\n\n.*line 51:\n.*\n.*\n.*2031/);
  expect(await search("项目什么时候截止")).toMatch(/closest:\n\nzh.txt, line 4:/);
  expect(await search("tick")).toMatch(/other\.log.*501 matches in 2/s);
  expect((await search("tick")).length).toBeLessThan(1_000);
  expect(await search("warranty", "zh.txt")).toMatch(/^Nothing.*All of zh.txt:\n今天/s);
  expect(await search("warranty", "many.log")).toBe('Nothing matches "warranty".');
});
