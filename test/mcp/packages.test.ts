import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { findProgram, splitPath } from "../../src-main/mcp/launch/findProgram.ts";
import { listPresets, presetOf } from "../../src-main/mcp/presets.ts";
import {
  listen,
  openHost,
  presetConfig,
  processesWith,
  repository,
  scratch,
  startHost,
  withEnv,
} from "./hostFixture.ts";
import { mockGitHub, servePage, startPostgres } from "./realServices.ts";

// These tests install real packages from the registry, each into an empty cache.
vi.setConfig({ testTimeout: 300_000 });
beforeEach(() => withEnv({ XDG_CACHE_HOME: scratch() }));

async function addPreset(id, env = {}, options = {}) {
  const host = openHost(options);
  await host.save(await presetConfig(host.invoke, id, env));
  return host;
}
const marked = (host) => host.status().tools.flatMap(({ name, markedRead }) => (markedRead ? [name] : []));

test("the memory preset installs without the machine's Node, then starts offline with its facts", async () => {
  const broken = "#!/bin/sh\nexit 1\n";
  const bin = scratch({ node: broken, npm: broken, npx: broken });
  withEnv({ PATH: `${bin}:/usr/bin:/bin`, SHELL: "/bin/false" });
  const first = await addPreset("memory");
  expect(first.events.map(({ servers }) => servers[0].state)).toContain("installing");
  expect(marked(first)).toEqual(["read_graph", "search_nodes", "open_nodes"]);
  await first.call("create_entities", {
    entities: [{ name: "Biscuit", entityType: "cat", observations: ["likes tuna"] }],
  });
  await first.close();

  const registry = await listen((_request, response) => response.writeHead(404).end());
  withEnv({ npm_config_registry: registry.url });
  const second = openHost({ settings: first.settings, dataFolder: first.dataFolder });
  await second.settled();
  expect((await second.call("read_graph")).text).toContain("likes tuna");
  expect(registry.requests).toEqual([]);
});

test("a preset that is changed to run other code is no longer one", () => {
  const [{ config }] = listPresets();
  const changed = (change) => presetOf({ ...config, transport: { ...config.transport, ...change } })?.id;
  expect(changed({})).toBe("filesystem");
  for (const change of [
    { args: ["-y", "other"] },
    { command: "./npx" },
    { env: { NODE_OPTIONS: "--require=other" } },
  ]) {
    expect(changed(change)).toBeUndefined();
  }
});

test("a package that cannot be installed is explained, and leaves nothing", async () => {
  const registry = await listen((_request, response) => response.writeHead(404).end());
  withEnv({ npm_config_registry: registry.url });
  const host = await startHost({ test: { command: "npx", args: ["-y", "absent-server"] } });
  expect(host.status().problem.cause).toMatch(/absent-server could not be installed.*404/);
  expect(
    readdirSync(join(process.env.XDG_CACHE_HOME, "deskhand/servers")).filter((name) => name.startsWith("npm")),
  ).toEqual([]);
});

test("the filesystem preset follows the granted folders, and cannot write", async () => {
  const root = scratch({ "granted/a.txt": "granted", "sibling/b.txt": "sibling" });
  const grants = [];
  const host = await addPreset("filesystem", {}, { grants });
  expect(host.status().problem.cause).toBe("No folder is granted.");
  grants.push({ path: join(root, "granted"), writable: true });
  await host.settled();
  expect((await host.call("read_text_file", { path: join(root, "granted/a.txt") })).text).toBe("granted");
  expect(await host.call("read_text_file", { path: join(root, "sibling/b.txt") })).toMatchObject({ failed: true });
  expect(await host.call("write_file", { path: join(root, "granted/new"), content: "x" })).toMatchObject({
    failed: true,
  });
  expect(existsSync(join(root, "granted/new"))).toBe(false);
  expect(marked(host)).toEqual(host.status().tools.flatMap(({ name, hint }) => (hint === "reads" ? [name] : [])));
});

test("the browser preset reads a page in the machine's Chromium", async () => {
  const page = await servePage();
  const host = await addPreset("browser");
  expect((await host.plan("browser_navigate")).effect).toBe("unknown");
  expect((await host.call("browser_navigate", { url: page.url })).text).toContain("Harbour Library");
  expect((await host.plan("browser_snapshot")).effect).toBe("read");
  expect((await host.call("browser_snapshot")).text).toContain("We close at 19:45.");
});

test("the PostgreSQL preset answers a query and refuses every write", async () => {
  const database = await startPostgres();
  const host = await addPreset("postgres", { DATABASE_URL: database.url });
  expect((await host.plan("query")).effect).toBe("read");
  expect((await host.call("query", { sql: "SELECT sum(price) FROM products" })).text).toContain("97");
  expect((await host.call("query", { sql: "DELETE FROM products" })).text).toContain("read-only transaction");
  for (const sql of ["COMMIT; DELETE FROM products", "DO $$ BEGIN COMMIT; DELETE FROM products; END $$"]) {
    expect(await host.call("query", { sql })).toMatchObject({ failed: true });
  }
  expect(database.query("SELECT count(*) FROM products")).toBe("3");
  expect(await host.invoke("servers.export")).not.toContain("shop-password");
});

test("the GitHub preset asks for its token, and marks only its reads", async () => {
  await expect(addPreset("github")).rejects.toThrow(/Personal access token/);
  const host = await addPreset("github", { GITHUB_PERSONAL_ACCESS_TOKEN: "ghp_sample" });
  expect(marked(host)).toContain("list_issues");
  expect(marked(host).join()).not.toMatch(/create|update|push|merge|fork|add_/);
});

test("the usual GitHub entry installs and starts confined with a Node in the home folder, and lists issues", async () => {
  const home = scratch({ ".bash_profile": 'export PATH="$HOME/.nvm/v20/bin:$PATH"' });
  const prefix = join(home, ".nvm/v20");
  mkdirSync(join(prefix, "bin"), { recursive: true });
  cpSync(execFileSync("node", ["-p", "process.execPath"], { encoding: "utf8" }).trim(), join(prefix, "bin/node"));
  cpSync(join(repository, "node_modules/npm"), join(prefix, "lib/node_modules/npm"), { recursive: true });
  for (const name of ["npm", "npx"])
    symlinkSync(`../lib/node_modules/npm/bin/${name}-cli.js`, join(prefix, "bin", name));
  withEnv({ npm_config_userconfig: join(homedir(), ".npmrc"), HOME: home, SHELL: "/bin/bash", PATH: "/usr/bin:/bin" });

  const github = await mockGitHub("ghp_sample0123456789");
  const host = openHost();
  const [config] = await host.invoke("servers.parse", {
    json: JSON.stringify({ mcpServers: { github: github.entry } }),
  });
  await host.save(config);
  expect(host.status()).toMatchObject({ state: "ready", confinement: "confined" });
  const request = { owner: "acme", repo: "lamp" };
  expect((await host.call("list_issues", request)).text).toContain("no network access");

  await host.save({ ...host.status().config, access: { ...config.access, network: true } }, "github");
  expect((await host.call("list_issues", request)).text).toContain("Lamp flickers at dusk");
  expect(github.requests.map(({ url }) => url)).toEqual(["/repos/acme/lamp/issues"]);
  const running = processesWith(process.env.XDG_CACHE_HOME).map((id) => realpathSync(`/proc/${id}/exe`));
  expect(running).toContain(join(prefix, "bin/node"));
});

test.skipIf(!(await findProgram("uv", splitPath(process.env.PATH))))(
  "a uvx entry installs, then runs without the network",
  async () => {
    const host = await startHost({ test: { command: "uvx", args: ["mcp-server-time", "--local-timezone", "UTC"] } });
    expect((await host.call("get_current_time", { timezone: "Asia/Tokyo" })).text).toContain("+09:00");
  },
);
