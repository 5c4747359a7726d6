import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { embeddingModel, pinnedPath } from "../../src-main/models/library/catalogue.ts";
import { openHost } from "./openHost.ts";
import { emptyHome, gguf, listen, mockHub, put } from "./support.ts";

/** An endpoint that refuses every request, and notes the key that it came with. */
async function endpoint() {
  const keys = [];
  const base = await listen((request, response) => {
    keys.push(request.headers.authorization);
    response.writeHead(401).end();
  });
  return { keys, choice: { type: "endpoint", url: `${base}/v1`, name: "small" } };
}

const request = { messages: [{ role: "user", text: "Hello" }], tools: [], toolChoice: "auto" };
const use = (host) =>
  expect(host.current().generate(request, () => {}, new AbortController().signal)).rejects.toThrow();

test("the environment pre-fills the endpoint form, and chooses nothing", async () => {
  const home = emptyHome();
  const { keys, choice } = await endpoint();
  vi.stubEnv("OPENAI_BASE_URL", choice.url);
  vi.stubEnv("OPENAI_API_KEY", "from-env");
  const { host } = openHost(home);
  expect(host.status().choice).toBeNull();
  expect(() => host.current()).toThrow("No model is chosen");
  expect((await host.handlers["models.library"]({})).suggestedEndpoint).toEqual({
    url: choice.url,
    name: "",
    hasKey: true,
  });

  await host.handlers["models.choose"]({ choice });
  expect(keys).toEqual([]);
  await use(host);
  expect(keys.at(-1)).toBe("Bearer from-env");
});

test("a choice and its key survive a restart, and the key goes to no other endpoint", async () => {
  const home = emptyHome();
  vi.stubEnv("OPENAI_API_KEY", "from-env");
  const [one, two] = [await endpoint(), await endpoint()];
  const onChosen = vi.fn();
  const { host, settings, keys } = openHost(home, { onChosen });
  await host.handlers["models.choose"]({ choice: one.choice, apiKey: "first-key" });
  expect(onChosen).toHaveBeenCalledOnce();
  expect(JSON.stringify([...settings])).not.toContain("first-key");

  const again = openHost(home, { settings, keys }).host;
  await use(again);
  expect(one.keys.at(-1)).toBe("Bearer first-key");
  await again.handlers["models.choose"]({ choice: two.choice });
  await use(again);
  expect([...new Set(two.keys)]).toEqual([undefined]);
});

test("a choice for one run is used, and neither it nor its key is stored", async () => {
  const { keys: sent, choice } = await endpoint();
  const stored = [["models.choice", { type: "local", path: "/stored.gguf" }]];
  const { host, settings, keys } = openHost(emptyHome(), { settings: new Map(stored), choice, apiKey: "once" });
  await use(host);
  expect(sent.at(-1)).toBe("Bearer once");
  expect([[...settings], keys.size]).toEqual([stored, 0]);
});

test("a bad choice is refused, and the earlier one stays", async () => {
  const home = emptyHome();
  const { choice } = await endpoint();
  const { host, settings, keys } = openHost(home);
  const choose = (choice, apiKey) => host.handlers["models.choose"]({ choice, apiKey });
  await choose(choice);
  await expect(choose({ type: "local", path: put(join(home, "a.gguf"), "text") })).rejects.toThrow("not a GGUF");
  await expect(choose({ ...choice, url: "file:///etc" }, "key")).rejects.toThrow("http or https");
  await expect(choose({ ...choice, name: " " }, "key")).rejects.toThrow("name");
  expect([host.status().choice, settings.get("models.choice"), keys.size]).toEqual([choice, choice, 0]);
});

test("the first download is chosen when it arrives, a later one is not, and a failure names its cause", async () => {
  const home = emptyHome();
  await mockHub({ "acme/one": { "one.gguf": gguf() }, "acme/two": { "two.gguf": gguf() } });
  const { host, events } = openHost(home);
  for (const [uri, state] of [
    ["hf:acme/one", "done"],
    ["hf:acme/two", "done"],
    ["hf:acme/three", "failed"],
  ]) {
    host.handlers["models.download"]({ uri });
    await vi.waitFor(() => expect(host.downloads().at(-1)).toMatchObject({ uri, state }), 30_000);
  }
  expect(host.status().name).toBe("one");
  expect(events.findLast(({ download }) => download).download.reason).toContain("404");
});

test("a download can be cancelled", async () => {
  const home = emptyHome();
  const hub = await mockHub({ "acme/one": { "one.gguf": gguf() } });
  const started = new Promise((resolve) => {
    hub.send = resolve;
  });
  const { host } = openHost(home);
  host.handlers["models.download"]({ uri: "hf:acme/one" });
  await started;
  await host.handlers["models.cancelDownload"]({ uri: "hf:acme/one" });
  expect([host.downloads()[0].state, host.status().choice]).toEqual(["cancelled", null]);
});

test("the embedding model is used once it is there, and never fetched unasked", async () => {
  const home = emptyHome();
  const hub = await mockHub({});
  const { host } = openHost(home);
  await host.handlers["models.library"]({});
  expect(host.embed).toBeUndefined();
  put(pinnedPath(embeddingModel), gguf(10));
  expect(host.embed).toBeTypeOf("function");
  expect(hub.requests).toEqual([]);
});
