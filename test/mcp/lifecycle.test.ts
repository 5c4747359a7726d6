import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  openHost,
  processesWith,
  repository,
  scratch,
  startHost,
  testEntry,
  testServer,
  until,
  withEnv,
} from "./hostFixture.ts";

test("C1: a launcher that is only on the login shell's PATH is found, and a missing one is explained", async () => {
  const home = scratch({
    ".bash_profile": 'echo Welcome; export PATH="$HOME/tools:$PATH"',
    "tools/launcher": '#!/bin/sh\nexec node "$@"\n',
  });
  withEnv({ HOME: home, SHELL: "/bin/bash", PATH: "/usr/bin:/bin" });
  const host = openHost();
  await host.add({ command: "launcher", args: [testServer] }, "found");
  await host.add({ command: "no-such-launcher" }, "missing");
  expect((await host.call("whoami")).text).toBe("nobody");
  expect(host.status("missing")).toMatchObject({
    state: "failed",
    problem: {
      cause: expect.stringMatching(new RegExp(`"no-such-launcher" was not found.*${home}/tools`)),
      remedy: expect.stringContaining("full path"),
    },
  });
});

test("C2: a server that never answers holds nothing up, and shows why", async () => {
  const host = openHost({ only: { stuck: testEntry("silent"), healthy: testEntry() } });
  await until(() => expect(host.status("healthy").state).toBe("ready"));
  expect((await host.call("whoami")).text).toBe("nobody");
  expect(host.status("stuck").state).toBe("starting");

  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const lone = openHost({ only: { test: testEntry("silent") } });
  while (!lone.log().includes("Enter your password:")) await host.call("whoami");
  vi.advanceTimersByTime(30_000);
  await lone.settled();
  expect(lone.status()).toMatchObject({
    state: "failed",
    problem: { cause: expect.stringMatching(/30 seconds.*Enter your password/) },
  });
});

describe.each([true, false])("C3: a wrapper with children that ignore signals (confined: %s)", (sandbox) => {
  const wrapper = (marker) => ({
    command: "sh",
    args: ["-c", `node ${testServer} stubborn ${marker} </dev/null & node ${testServer} stubborn ${marker}; true`],
    sandbox,
  });

  test("C3: no process remains after five toggles, or after quitting", async () => {
    const marker = randomUUID();
    const host = openHost();
    await host.add(wrapper(marker));
    const { config } = host.status();
    for (let round = 0; round < 5; round++) {
      expect(processesWith(marker).length).toBeGreaterThanOrEqual(3);
      await host.save({ ...config, enabled: false }, "test");
      await until(() => expect(processesWith(marker)).toEqual([]));
      await host.save(config, "test");
    }
    for (let round = 0; round < 5; round++) await host.invoke("servers.restart", { server: "test" });
    await host.settled();
    expect(host.status().state).toBe("ready");
    await host.close();
    await until(() => expect(processesWith(marker)).toEqual([]));
  });

  test("C3: no process remains after the app is killed", async () => {
    const marker = randomUUID();
    const app = spawn(process.execPath, [join(import.meta.dirname, "hostProcess.ts"), scratch()], {
      env: { ...process.env, TMPDIR: scratch(), SERVERS: JSON.stringify({ test: wrapper(marker) }) },
    });
    onTestFinished(() => app.kill("SIGKILL"));
    expect(`${await once(app.stdout, "data")}`).toBe("ready\n");
    expect(processesWith(marker).length).toBeGreaterThanOrEqual(3);
    app.kill("SIGKILL");
    await until(() => expect(processesWith(marker)).toEqual([]));
  });
});

test.each(["newer", "refusing"])("a server that speaks only a newer revision is named as one (%s)", async (mode) => {
  const host = await startHost({ test: testEntry(mode) });
  expect(host.status().problem.cause).toMatch(/only a newer revision of MCP \(2026-07-28\).*up to 2025-11-25/);
});

test("nothing is stored of servers that are given for one run", async () => {
  const host = await startHost({ test: testEntry("plain", { env: { API_TOKEN: "a-long-token" } }) });
  await host.invoke("servers.setTool", { server: "test", tool: "lookup", markedRead: true });
  await host.close();
  expect([host.settings.size, readdirSync(host.dataFolder)]).toEqual([0, []]);
});

test("with no servers the SDK is never loaded", () => {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ resolve: (name, context, next) => (console.log(name), next(name, context)) });
    const { openMcpHost } = await import("./src-main/mcp/openMcpHost.ts");
    await openMcpHost({ settings: new Map(), emit() {} }).settled();`;
  const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: repository,
    encoding: "utf8",
  });
  expect(loaded).toContain("openMcpHost");
  expect(loaded).not.toContain("@modelcontextprotocol");
});
