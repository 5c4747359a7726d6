import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openVectorCache } from "../../src-main/models/local/vectorCache.ts";
import { scratchFolder } from "../support/scratchFolder.ts";

const lengths = () => vi.fn(async (texts) => texts.map((text) => Float32Array.of(text.length)));

test("a text is computed once, also when asked for twice at once or in a later run", async () => {
  const file = join(scratchFolder(), "vectors");
  const compute = lengths();
  const first = openVectorCache(compute, file);
  await Promise.all([first(["a", "bb", "a"]), first(["bb"])]);
  const vectors = await openVectorCache(compute, file)(["ccc", "bb", "a"]);
  expect(vectors.map(([length]) => length)).toEqual([3, 2, 1]);
  expect(compute.mock.calls).toEqual([[["a", "bb"]], [["ccc"]]]);
});

test("a damaged file, or a failed computation, spoils nothing after it", async () => {
  const file = join(scratchFolder(), "vectors");
  writeFileSync(file, "torn");
  const vectorsOf = openVectorCache(lengths().mockRejectedValueOnce(new Error("crashed")), file);
  await expect(vectorsOf(["a"])).rejects.toThrow("crashed");
  expect(await vectorsOf(["a"])).toEqual([Float32Array.of(1)]);
});
