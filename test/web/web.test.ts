import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { afterEach, expect, test } from "vitest";
import { NeedsApproval } from "../../src-main/agent/tool.ts";
import { fetchPageTool } from "../../src-main/tools/web/fetchPageTool.ts";
import { brave } from "../../src-main/tools/web/searchEngines.ts";
import { searchWebTool } from "../../src-main/tools/web/searchWebTool.ts";
import { openWeb } from "../../src-main/workstation/web.ts";

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Each route is `[status, headers, body]`; any other path never answers. */
async function serve(routes) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url.split("?")[0]];
    if (route) response.writeHead(route[0], route[1]).end(route[2]);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server };
}

const html = { "content-type": "text/html" };
const context = { signal: new AbortController().signal, onProgress() {} };
const fetchPage = fetchPageTool();
const run = async (tool, input) => (await tool.plan(input)).run(context);

function web() {
  const settings = new Map();
  const kept = new Map();
  const secrets = {
    get: async (key) => kept.get(key),
    set: async (...entry) => kept.set(...entry),
    delete: async (key) => kept.delete(key),
  };
  return { ...openWeb({ settings, secrets }), settings, kept };
}

test("planning shows the whole URL and sends nothing; running gives the article alone", async () => {
  const story = `<p>${"The ferry leaves at nine, and it returns before dark. ".repeat(12)}</p>`.repeat(3);
  const page = `<html><head><title>Ferry</title></head><body><nav><a href="/">Home</a></nav><article>${story}<img src="/pixel"></article><script>track()</script></body></html>`;
  const site = await serve({ "/a": [200, html, page] });
  const url = `${site.url}/a?q=${"x".repeat(400)}`;
  const plan = await fetchPage.plan({ url });
  expect(plan).toMatchObject({ effect: "send", preview: { detail: url } });
  expect(site.requests).toHaveLength(0);
  const { text } = await plan.run(context);
  expect(text).toMatch(/^Ferry\n\nThe ferry leaves/);
  expect(text).not.toMatch(/Home|track/);
  expect(site.requests).toHaveLength(1);
});

test("a short page, plain text and another encoding are read whole", async () => {
  const site = await serve({
    "/short": [200, html, "<h1>Hours</h1><table><tr><td>Mon</td><td>9-5</td></tr></table>"],
    "/plain": [200, { "content-type": "text/plain; charset=iso-8859-1" }, Buffer.from("<b>café", "latin1")],
  });
  expect((await run(fetchPage, { url: `${site.url}/short` })).text).toBe("Hours\n\nMon | 9-5");
  expect((await run(fetchPage, { url: `${site.url}/plain` })).text).toBe("<b>café");
});

test("a redirect is followed on the same host, and asks again for another", async () => {
  const other = await serve({ "/end": [200, html, "<p>Arrived"] });
  const site = await serve({ "/a": [301, { location: "/b" }], "/b": [302, { location: `${other.url}/end?k=1` }] });
  const error = await run(fetchPage, { url: `${site.url}/a` }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(NeedsApproval);
  expect(error.plan).toMatchObject({ effect: "send", preview: { detail: `${other.url}/end?k=1` } });
  expect([site.requests.length, other.requests.length]).toEqual([2, 0]);
  expect((await error.plan.run(context)).text).toBe("Arrived");
});

test.each([
  [[404, html, "Gone"], "answered 404"],
  [[302, { location: "/a" }], "more than 10 times"],
  [[302, { location: "made-up:thing" }], "Only http"],
  [[200, { "content-type": "image/png" }, "x"], "it is image/png"],
  [[200, html, "<script>draw()</script>"], "JavaScript"],
  [[200, { ...html, "content-encoding": "gzip" }, gzipSync(Buffer.alloc(21e6))], "limit of 20 MB"],
])("failure %# names its cause", async (route, cause) => {
  const site = await serve({ "/a": route });
  await expect(run(fetchPage, { url: `${site.url}/a` })).rejects.toThrow(cause);
});

test("only plain http(s) addresses are planned", async () => {
  for (const url of [import.meta.url, "data:text/plain,a", "not an address"]) {
    await expect(fetchPage.plan({ url })).rejects.toThrow("Only http");
  }
  await expect(fetchPage.plan({ url: "https://name:word@site.invalid" })).rejects.toThrow("password");
  expect((await fetchPage.plan({ url: "site.invalid/a" })).arguments).toEqual({ url: "https://site.invalid/a" });
});

test("Stop ends a request that gets no answer", async () => {
  const site = await serve({});
  const controller = new AbortController();
  site.server.on("request", () => controller.abort());
  const plan = await fetchPage.plan({ url: site.url });
  await expect(plan.run({ signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
});

test("search exists once a provider is chosen, and sends the query as text", async () => {
  const results = [
    { url: "made-up:thing", title: "Odd" },
    { url: "https://site.invalid/", title: "Tides", content: "High at six." },
  ];
  const site = await serve({ "/searx/search": [200, {}, JSON.stringify({ results })], "/search": [403, {}] });
  const { tools, handlers } = web();
  expect(tools().map((tool) => tool.name)).toEqual(["fetch_page"]);
  await handlers["web.setSearchProvider"]({ provider: { type: "searxng", url: `${site.url}/searx/` } });
  const query = "tides &format=html #潮";
  const plan = await tools()[1].plan({ query });
  expect(plan).toMatchObject({ effect: "send", preview: { detail: query } });
  expect(site.requests).toHaveLength(0);
  expect((await plan.run(context)).text).toBe("Tides\nhttps://site.invalid/\nHigh at six.");
  expect([...new URL(site.requests[0].url, site.url).searchParams]).toEqual([
    ["format", "json"],
    ["q", query],
  ]);

  await handlers["web.setSearchProvider"]({ provider: { type: "searxng", url: site.url } });
  await expect(run(tools()[1], { query })).rejects.toThrow(/403.*json/);
});

test("Brave's key is kept with the secrets only, and goes with the provider", async () => {
  const { handlers, settings, kept } = web();
  const choose = handlers["web.setSearchProvider"];
  await expect(choose({ provider: { type: "brave" } })).rejects.toThrow("needs an API key");
  await choose({ provider: { type: "brave" }, apiKey: " test-key\n" });
  await choose({ provider: { type: "brave" } });
  expect([[...kept.values()], [...settings.values()]]).toEqual([["test-key"], [{ type: "brave" }]]);
  await choose({ provider: { type: "none" } });
  expect(kept.size).toBe(0);
});

test("Brave's key is sent in its header, and never follows a redirect", async () => {
  const other = await serve({});
  const reply = { web: { results: [{ url: "https://site.invalid/", title: "Tides", description: "High." }] } };
  const site = await serve({ "/ok": [200, {}, JSON.stringify(reply)], "/moved": [302, { location: other.url }] });
  const at = (path) => searchWebTool({ ...brave(async () => "test-key"), url: site.url + path });
  expect((await run(at("/ok"), { query: "tides" })).text).toBe("Tides\nhttps://site.invalid/\nHigh.");
  expect(site.requests[0].headers["x-subscription-token"]).toBe("test-key");
  await expect(run(at("/moved"), { query: "tides" })).rejects.toThrow("answered 302");
  expect(other.requests).toHaveLength(0);
});
