import { expect, test } from "vitest";
import { findFiles } from "../../src-main/calling/findFiles.ts";

const files = {
  "Garage/Tyre sizes.txt": "Front 205, rear 225",
  "Garage/mower.txt": "Blade sharpened",
  "q2.txt": "Second quarter",
  "Untitled.txt": "The plumber comes on Friday",
  "wishlist.md": "kite",
  "wishlist old.md": "drum",
  "cache-a.tmp": "",
  "cache-b.tmp": "",
  "文档/会议记录.txt": "下周三讨论预算",
  "文档/购物清单.txt": "牛奶",
};
const entries = [
  ...["Garage", "文档"].map((path) => ({ path, isFolder: true, bytes: 0 })),
  ...Object.keys(files).map((path) => ({ path, isFolder: false, bytes: 10 })),
];

test.each([
  ["What is in Q2.TXT?", ["q2.txt"]],
  ["rear tyre size?", ["Garage/Tyre sizes.txt"]],
  ["when does the plumber come", ["Untitled.txt"]],
  ["open my wishlsit", ["wishlist.md"]],
  ["not the old wishlist", ["wishlist old.md", "wishlist.md"]],
  ["clear out the tmp files", ["cache-a.tmp", "cache-b.tmp"]],
  ["summarise https://example.org/garage/mower.txt", []],
  ["what is in garage", ["Garage", "Garage/Tyre sizes.txt", "Garage/mower.txt"]],
  ["move q2.txt to garage", ["Garage", "q2.txt"]],
  ["the mower note and the wishlist", ["Garage/mower.txt", "wishlist.md"]],
  ["把鸡蛋加到购物清单里", ["文档/购物清单.txt"]],
  ["什么时候讨论预算", ["文档/会议记录.txt"]],
  ["Delete q3.txt", []],
  ['save "new mower blade" as job.txt in garage', ["Garage"]],
  ["move every .tmp to garage", ["Garage", "cache-a.tmp", "cache-b.tmp"]],
  ["Hello there", []],
])("%s", async (request, expected) => {
  const found = await findFiles(request, { listFiles: async () => entries, peekFile: async (path) => files[path] });
  expect(found.map(({ path }) => path).sort()).toEqual(expected.sort());
});
