import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { modelsFolder, pinnedPath, recommendedModels, testModel } from "../../src-main/models/library/catalogue.ts";
import { describeLibrary } from "../../src-main/models/library/describeLibrary.ts";
import { findModelsOnDisk, modelNameOf } from "../../src-main/models/library/findModelsOnDisk.ts";
import { fitsInMemory } from "../../src-main/models/library/fitsInMemory.ts";
import { resolveModel } from "../../src-main/models/library/resolveModel.ts";
import { copySampleFolder } from "../../src-main/workstation/sampleFolder.ts";
import { emptyHome, gguf, put } from "./support.ts";

test("other programs' models are listed in place, once, without the broken ones", () => {
  const home = emptyHome();
  vi.stubEnv("OLLAMA_MODELS", join(home, "ollama"));
  const blob = put(join(home, "ollama/blobs/sha256-abc123"), gguf(10));
  const layers = [
    { mediaType: "application/vnd.ollama.image.template", digest: "sha256:ff" },
    { mediaType: "application/vnd.ollama.image.model", digest: "sha256:abc123" },
  ];
  put(join(home, "ollama/manifests/registry.ollama.ai/library/qwen3/4b"), JSON.stringify({ layers }));
  put(join(home, "ollama/manifests/registry.ollama.ai/library/broken/latest"), "{");
  const studio = join(home, ".lmstudio/models/acme/big");
  const split = put(join(studio, "big-00001-of-00002.gguf"), gguf(20));
  put(join(studio, "big-00002-of-00002.gguf"), gguf(20));
  put(join(studio, "half-00001-of-00002.gguf"), gguf(20));
  put(join(studio, "mmproj-big.gguf"), gguf(20));
  const jan = put(join(home, "jan/models/jan-nano/model.gguf"), gguf(30));
  const repository = join(home, ".cache/huggingface/hub/models--acme--small");
  put(join(repository, "blobs/1"), gguf(50));
  for (const snapshot of ["a", "b"]) {
    mkdirSync(join(repository, "snapshots", snapshot), { recursive: true });
    symlinkSync("../../blobs/1", join(repository, "snapshots", snapshot, "small.gguf"));
  }
  symlinkSync("../../blobs/2", join(repository, "snapshots/a/dangling.gguf"));

  expect(findModelsOnDisk().filter(({ path }) => path.startsWith(home))).toEqual([
    { source: "Ollama", name: "qwen3:4b", bytes: 10, path: blob },
    { source: "LM Studio", name: "big", bytes: 40, path: split },
    { source: "Jan", name: "jan-nano", bytes: 30, path: jan },
    { source: "Hugging Face", name: "small", bytes: 50, path: join(repository, "snapshots/a/small.gguf") },
  ]);
  expect(modelNameOf(blob)).toBe("qwen3:4b");
});

test("the default is a recommended model before any other, and never another program's", async () => {
  put(join(emptyHome(), "jan/models/one/model.gguf"), gguf(10));
  await expect(resolveModel()).rejects.toThrow(`--model ${recommendedModels[0].uri}`);
  const other = put(join(modelsFolder(), "a/b/c.gguf"), gguf(10));
  expect(await resolveModel()).toBe(other);
  put(pinnedPath(testModel), gguf(10));
  expect(await resolveModel()).toBe(pinnedPath(testModel));
  const qwen = put(join(modelsFolder(), "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"), gguf(10));
  expect(await resolveModel()).toBe(qwen);
  expect(describeLibrary(0).onDisk).toContainEqual(
    expect.objectContaining({ path: qwen, uri: recommendedModels[0].uri }),
  );
});

test("a model fits in memory or on the GPU, but not in their sum", () => {
  expect(fitsInMemory(2.5e9, 0, 8e9)).toBe(true);
  expect(fitsInMemory(5e9, 0, 8e9)).toBe(false);
  expect(fitsInMemory(5e9, 8e9, 8e9)).toBe(true);
  expect(fitsInMemory(5e9, 4e9, 8e9)).toBe(false);
});

test("a second copy of the sample folder leaves the user's changes", async () => {
  const home = emptyHome();
  const todo = join(await copySampleFolder(), "todo.txt");
  expect(todo.startsWith(home)).toBe(true);
  expect(readFileSync(todo, "utf8")).toContain("Water the plants");
  writeFileSync(todo, "mine");
  await copySampleFolder();
  expect(readFileSync(todo, "utf8")).toBe("mine");
});
