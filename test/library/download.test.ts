import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { embeddingModel, modelsFolder, pinnedPath } from "../../src-main/models/library/catalogue.ts";
import { downloadModel } from "../../src-main/models/library/downloadModel.ts";
import { parseHubName, pickModelFile } from "../../src-main/models/library/hubName.ts";
import { resolveModel } from "../../src-main/models/library/resolveModel.ts";
import { emptyHome, gguf, listen, mockHub, put } from "./support.ts";

const weights = gguf();
const uri = "hf:acme/tiny";
const ignore = () => {};
const cached = () => globSync("**/*.gguf*", { cwd: modelsFolder() }).sort();
const isWhole = (path, content = weights) => readFileSync(path).equals(content);

function tinyHub(more = {}) {
  emptyHome();
  return mockHub({ "acme/tiny": { "tiny-Q8_0.gguf": gguf(100), "tiny-Q4_K_M.gguf": weights }, ...more });
}

test("a name is downloaded with progress, brings the embedding model, and is then found with no request", async () => {
  const embedder = gguf(1000);
  const hub = await tinyHub({ [parseHubName(embeddingModel.uri).repository]: { "e-Q8_0.gguf": embedder } });
  const progress = [];
  const path = await resolveModel(uri, (step) => progress.push(step));
  expect(isWhole(path)).toBe(true);
  expect(isWhole(pinnedPath(embeddingModel), embedder)).toBe(true);
  expect(progress[0]).toMatchObject({ state: "downloading", totalBytes: 300_000 });
  expect(progress.at(-1)).toEqual({ state: "verifying", receivedBytes: 301_000, totalBytes: 301_000 });

  hub.requests.length = 0;
  expect([await resolveModel(uri), await resolveModel(`${uri}:q4_k_m`), await resolveModel()]).toEqual([
    path,
    path,
    path,
  ]);
  expect(hub.requests).toEqual([]);
});

test("a cancelled download is no model, and continues where it stopped", async () => {
  const hub = await tinyHub();
  const { send } = hub;
  hub.send = (response) => response.write(weights.subarray(0, 100_000));
  const stop = new AbortController();
  const download = downloadModel(uri, ignore, stop.signal);
  await vi.waitFor(() => expect(statSync(join(modelsFolder(), cached()[0])).size).toBe(100_000), 30_000);
  stop.abort();
  await expect(download).rejects.toThrow("aborted");
  await expect(resolveModel()).rejects.toThrow("no model yet");

  hub.send = send;
  expect(isWhole(await downloadModel(uri, ignore))).toBe(true);
  expect(hub.requests.at(-1).range).toBe("bytes=100000-");
  expect(cached()).toEqual(["acme/tiny/tiny-Q4_K_M.gguf"]);
});

test("a connection that ends early is taken up again, also with a server that ignores ranges", async () => {
  const hub = await tinyHub();
  hub.send = (response) => {
    hub.send = (again) => again.end(weights);
    response.end(weights.subarray(0, 1000));
  };
  expect(isWhole(await downloadModel(uri, ignore))).toBe(true);
});

test.each([
  ["wrong bytes", gguf(), "checksum is wrong"],
  ["too many bytes", gguf(900_000), /checksum is wrong|more than it announced/],
  ["no bytes", Buffer.alloc(0), "broke off"],
])("%s never become a model", async (_, content, message) => {
  const hub = await tinyHub();
  hub.send = (response) => response.end(content);
  await expect(downloadModel(uri, ignore)).rejects.toThrow(message);
  expect(cached().filter((file) => file.endsWith(".gguf"))).toEqual([]);
});

test("two downloads of one file at once both end with the whole file", async () => {
  await tinyHub();
  const paths = await Promise.all([downloadModel(uri, ignore), downloadModel(uri, ignore)]);
  expect(paths.map((path) => isWhole(path))).toEqual([true, true]);
});

test("all parts of a split model arrive, and equal file names in two repositories stay apart", async () => {
  const other = gguf(500);
  await tinyHub({
    "acme/big": { "Q4_K_M/big-Q4_K_M-00001-of-00002.gguf": weights, "Q4_K_M/big-Q4_K_M-00002-of-00002.gguf": other },
    "other/tiny": { "tiny-Q4_K_M.gguf": other },
  });
  const first = await downloadModel("hf:acme/big", ignore);
  expect(isWhole(first) && isWhole(first.replace("00001-of", "00002-of"), other)).toBe(true);
  await downloadModel(uri, ignore);
  expect(isWhole(await downloadModel("hf:other/tiny", ignore), other)).toBe(true);
});

test("the token goes to the hub, and not to the host that it redirects to", async () => {
  const hub = await tinyHub();
  vi.stubEnv("HF_TOKEN", "secret");
  const seen = [];
  const storage = await listen((request, response) => {
    seen.push(request.headers.authorization);
    response.end(weights);
  });
  hub.send = (response) => response.writeHead(302, { location: storage }).end();
  expect(isWhole(await downloadModel(uri, ignore))).toBe(true);
  expect([hub.requests.at(-1).authorization, seen]).toEqual(["Bearer secret", [undefined]]);
});

test("a listed path that leads out of the cache is never written", async () => {
  await tinyHub({ "acme/sly": { "../../../../out-Q4_K_M.gguf": weights } });
  await expect(downloadModel("hf:acme/sly", ignore)).rejects.toThrow("no GGUF files");
  expect(existsSync(join(modelsFolder(), "../../out-Q4_K_M.gguf"))).toBe(false);
});

test("each kind of wrong name gets its own message", async () => {
  await tinyHub();
  const notes = put(join(process.env.HOME, "notes.gguf"), "not a model");
  await expect(resolveModel("hf:tiny")).rejects.toThrow("not a model name");
  await expect(resolveModel("hf:acme/absent")).rejects.toThrow("answered 404");
  await expect(resolveModel(`${uri}:Q2_K`)).rejects.toThrow("It has: tiny-Q8_0.gguf, tiny-Q4_K_M.gguf");
  await expect(resolveModel(`${notes}x`)).rejects.toThrow("no model file at");
  await expect(resolveModel(notes)).rejects.toThrow("not a GGUF");
  await expect(resolveModel(process.env.HOME)).rejects.toThrow("not a GGUF");
  expect(await resolveModel(put(notes, weights))).toBe(notes);
});

test("a quantisation picks its own file, not a longer name or an image encoder", () => {
  const paths = [
    "mmproj-F16.gguf",
    "m-BF16.gguf",
    "m-Q4_K_M.gguf",
    "m-IQ4_K.gguf",
    "m.q4_k.gguf",
    "long-name-f16.gguf",
  ];
  const pick = (tag) => pickModelFile(parseHubName(`hf:a/b:${tag}`), paths);
  expect(["Q4_K", "F16", "Q5_K"].map(pick)).toEqual(["m.q4_k.gguf", "long-name-f16.gguf", undefined]);
});

test("no name that parses leads out of the models folder", () => {
  const piece = fc.constantFrom("a", "b/c", "..", ".", "/", "/", ":", "x.gguf", "%2e", "\\");
  let parsed = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
      let name = {};
      try {
        name = parseHubName(`hf:${pieces.join("")}`);
      } catch {
        return;
      }
      parsed++;
      const path = `${name.repository}/${name.file ?? "x"}`;
      expect(join("/models", path)).toBe(`/models/${path}`);
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(parsed).toBeGreaterThan(50);
});
