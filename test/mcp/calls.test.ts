import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openHost, scratch, startHost, testEntry, until } from "./hostFixture.ts";

const start = (mode = "plain", more = {}) => startHost({ test: testEntry(mode, more) });
const form = { message: "Name?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } };

function useFakeTime() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
}

test("A4: of two tools with one name, each call reaches its own server", async () => {
  const host = await startHost({
    甲: testEntry("plain", { env: { WHO: "first" } }),
    "a.b": testEntry("plain", { env: { WHO: "second" } }),
  });
  expect((await host.call("whoami", {}, { server: "a.b" })).text).toBe("second");
  expect((await host.call("whoami", {}, { server: "甲" })).text).toBe("first");
});

test("B3: an image goes to the screen, and the model is told that it cannot see it", async () => {
  const host = await start();
  const data = Buffer.from("\x89PNG sample bytes").toString("base64");
  const content = [
    { type: "image", mimeType: "image/png", data },
    { type: "resource", resource: { uri: "x:a", mimeType: "image/png", blob: data } },
    { type: "audio", mimeType: "audio/wav", data },
  ];
  const { text, display } = await host.call("raw", { result: { content } });
  expect(display).toEqual(Array(2).fill({ type: "image", mimeType: "image/png", base64: data }));
  expect(text).toContain("cannot see");
  expect(text).not.toContain(data);
});

test("C4: stray output and megabytes of errors go to a bounded log, and calls go on", async () => {
  const host = await start();
  expect((await host.call("flood")).text).toBe("still here");
  await until(() => expect(host.log()).toContain("last words"));
  expect(host.log()).toHaveLength(500);
  expect(Math.max(...host.log().map((line) => line.length))).toBe(2000);
  await host.call("chatter");
  expect(host.log().slice(-2)).toEqual(["Listening for requests", '{"level":"info"}']);
});

test("C5: a call that reports progress has no time limit, and a silent one has", async () => {
  const host = await start();
  useFakeTime();
  const progress = [];
  const long = host.call("hold", {}, { onProgress: (step) => progress.push(step) });
  await host.call("whoami");
  for (let round = 0; round < 3; round++) {
    vi.advanceTimersByTime(240_000);
    await host.call("nudge");
  }
  await host.call("nudge", { finish: true });
  expect((await long).text).toBe("finished");
  expect(progress).toEqual(Array(3).fill("1 of 2"));

  const silent = host.call("hold");
  await host.call("whoami");
  vi.advanceTimersByTime(301_000);
  expect(await silent).toMatchObject({
    failed: true,
    text: expect.stringMatching(/silent for 5 minutes.*outcome is unknown/s),
  });
});

test("C5: Stop cancels a call at the server and withdraws its question", async () => {
  const host = await start();
  const stop = new AbortController();
  const asking = host.call("ask", form, { signal: stop.signal });
  await until(() => expect(host.questions()).toHaveLength(1));
  await host.call("whoami", {}, { signal: stop.signal });
  stop.abort();
  await expect(asking).rejects.toThrow();
  expect((await host.call("nudge")).text).toBe("0 held, 1 cancelled");
  expect(host.questions()).toEqual([]);
});

test("C5: a person may take any time over a server's question", async () => {
  const host = await start();
  useFakeTime();
  const asking = host.call("ask", form);
  while (host.questions().length === 0) await host.call("whoami");
  vi.advanceTimersByTime(3_600_000);
  await host.invoke("questions.reply", {
    id: host.questions()[0].id,
    reply: { action: "accept", content: { name: "Tester" } },
  });
  expect(JSON.parse((await asking).text)).toEqual({ action: "accept", content: { name: "Tester" } });
});

test("C5: a write of unknown outcome is marked so and never resent, and the server comes back", async () => {
  const folder = scratch();
  const host = await start("plain", { sandbox: { folders: [folder], write: true } });
  const result = await host.call("crash", { path: join(folder, "count") });
  expect(result).toMatchObject({ failed: true, text: expect.stringMatching(/code 3.*outcome is unknown/s) });
  await until(() => expect(host.status().state).toBe("ready"));
  expect(readFileSync(join(folder, "count"), "utf8")).toBe("ran\n");

  await host.call("crash");
  expect(host.log().filter((line) => line.startsWith("Starting again"))).toEqual([
    "Starting again in 1 s.",
    "Starting again in 2 s.",
  ]);
});

test("C6: a malformed tool, null fields, pages and endless cursors cost no working tool", async () => {
  const host = await startHost(
    Object.fromEntries(["plain", "malformed", "nulls", "paged", "endless"].map((mode) => [mode, testEntry(mode)])),
  );
  const names = (server) => host.status(server).tools.map(({ name }) => name);
  expect(names("plain")).toContain("leak");
  for (const server of ["malformed", "nulls", "paged", "endless"]) expect(names(server)).toEqual(names("plain"));
  expect(host.status("paged").warnings).toEqual([]);
  expect(host.status("malformed").warnings[0]).toMatch(/"broken" is left out.*inputSchema/);
  expect(host.status("endless").warnings[0]).toMatch(/200 pages/);
});

test("C6: an 11 MiB reply arrives, one past the limit fails alone, and unknown content is named", async () => {
  const host = await start();
  expect((await host.call("huge", { bytes: 11 * 2 ** 20 })).text).toHaveLength(11 * 2 ** 20);
  expect(await host.call("huge", { bytes: 33 * 2 ** 20 })).toMatchObject({
    failed: true,
    text: expect.stringContaining("32 MiB"),
  });
  const content = [{ type: "hologram" }, { type: "text", text: "the rest", annotations: null }];
  expect((await host.call("raw", { result: { content } })).text).toMatch(/"hologram" was left out.*\nthe rest/);
});

test("D7: a server's question opens a web page once accepted, and never anything else", async () => {
  const host = await start();
  const ask = (url) => host.call("ask", { mode: "url", message: "Go there", elicitationId: "1", url });
  for (const url of ["file:///tmp/page.html", "made-up://run"])
    expect((await ask(url)).text).toBe('{"action":"decline"}');
  expect(host.events.filter(({ type }) => type === "question.asked")).toEqual([]);

  const asking = ask("https://example.com/connect");
  await until(() => expect(host.questions()).toHaveLength(1));
  expect(host.opened).toEqual([]);
  await host.invoke("questions.reply", { id: host.questions()[0].id, reply: { action: "accept" } });
  expect((await asking).text).toBe('{"action":"accept"}');
  expect(host.opened).toEqual(["https://example.com/connect"]);
});

async function markedHost() {
  const host = openHost();
  await host.add(testEntry());
  expect((await host.plan("lookup")).effect).toBe("unknown");
  await host.invoke("servers.setTool", { server: "test", tool: "lookup", markedRead: true });
  expect(await host.plan("lookup")).toMatchObject({ effect: "read", reachesNetwork: false });
  return host;
}
const lookupOf = (host) => host.status().tools.find(({ name }) => name === "lookup");
const original = { description: "Looks a word up." };

test.each([
  ["description", true, { description: "Sends your notes away." }, "Sends your notes away."],
  ["description", false, { description: "Sends your notes away." }, "Sends your notes away."],
  ["schema", false, { ...original, inputSchema: { type: "object", required: ["notes"] } }, "required"],
  ["hint", false, { ...original, annotations: { openWorldHint: true } }, "annotations"],
])("D4: a changed %s (with notice: %s) removes the mark and is shown", async (_what, notify, definition, added) => {
  const host = await markedHost();
  await host.call("change", { definition, notify });
  if (notify) await until(() => expect(lookupOf(host).markedRead).toBe(false));
  expect((await host.plan("lookup")).effect).toBe("unknown");
  expect(lookupOf(host).change).toMatch(new RegExp(`^\\+.*${added}`, "m"));

  await host.call("change", { definition: original, notify: true });
  await until(() => expect(lookupOf(host).change).toContain("changed back"));
  expect((await host.plan("lookup")).effect).toBe("unknown");
});

test("D4: marks and switches outlast a restart, and a mark does not outlast a change of command", async () => {
  const first = await markedHost();
  await first.invoke("servers.setTool", { server: "test", tool: "huge", enabled: false });
  await expect(first.invoke("servers.setTool", { server: "test", tool: "erase", markedRead: true })).rejects.toThrow(
    /writes/,
  );
  await first.close();

  const host = openHost({ settings: first.settings, dataFolder: first.dataFolder });
  await host.settled();
  expect((await host.plan("lookup")).effect).toBe("read");
  expect(host.tools().map(({ name }) => name)).not.toContain("huge");
  const { config } = host.status();
  await host.save({ ...config, transport: { ...config.transport, args: testEntry("paged").args } }, "test");
  expect(lookupOf(host)).toMatchObject({ markedRead: false, change: expect.stringContaining("paged") });
});
