import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seatbeltProfile } from "../../src-main/mcp/launch/seatbeltProfile.ts";
import { listen, openHost, repository, scratch, startHost, testEntry, testServer, withEnv } from "./hostFixture.ts";

const serverCode = readFileSync(testServer, "utf8");
const files = { "granted/a.txt": "granted", "granted/data/deskhand.db": "private", "sibling/b.txt": "sibling" };
const works = async (host, tool, input) => !(await host.call(tool, input)).failed;

test("a confined server reads its folder, and not a sibling, the data folder or the network", async () => {
  const root = scratch({ ...files, "server.mjs": serverCode, "package.json": "{}" });
  symlinkSync(join(root, "sibling"), join(root, "granted/link"));
  const listener = await listen((_request, response) => response.end("reached"));
  const host = openHost({ dataFolder: join(root, "granted/data") });
  await host.add({ command: "node", args: [join(root, "server.mjs")], sandbox: { folders: [join(root, "granted")] } });

  expect((await host.call("read", { path: join(root, "granted/a.txt") })).text).toBe("granted");
  for (const path of ["sibling/b.txt", "granted/link/b.txt", "granted/data/deskhand.db"]) {
    expect(await works(host, "read", { path: join(root, path) })).toBe(false);
  }
  for (const path of ["granted/new", "granted/data/new", "sibling/new", "new"]) {
    expect(await works(host, "write", { path: join(root, path) })).toBe(false);
    expect(existsSync(join(root, path))).toBe(false);
  }
  expect((await host.call("get", { url: listener.url })).text).toContain("no network access");
  expect(listener.requests).toHaveLength(0);

  const { config } = host.status();
  await host.call("write", { path: "state" });
  await host.save({ ...config, access: { ...config.access, write: true, network: true } }, "test");
  expect((await host.call("read", { path: "state" })).text).toBe("written");
  await host.call("write", { path: join(root, "granted/new") });
  expect(readFileSync(join(root, "granted/new"), "utf8")).toBe("written");
  expect(await works(host, "write", { path: join(root, "granted/data/deskhand.db") })).toBe(false);
  expect((await host.call("get", { url: listener.url })).text).toBe("reached");
  expect(await host.plan("get")).toMatchObject({ reachesNetwork: true, readsUserFiles: true });

  const home = JSON.parse((await host.call("env")).text).HOME;
  await host.invoke("servers.remove", { server: "test" });
  expect(existsSync(home)).toBe(false);
});

test("a run's servers read its grants, write only if the entry says so, and lose a revoked one", async () => {
  const root = scratch({ ...files, "granted/kept/c.txt": "kept" });
  const grants = [
    { path: join(root, "granted"), writable: true },
    { path: join(root, "granted/kept"), writable: false },
  ];
  const only = {
    reader: testEntry(),
    writer: testEntry("plain", { sandbox: { write: true } }),
    free: testEntry("plain", { sandbox: false }),
  };
  const host = await startHost(only, { grants });
  const can = async (server, tool, path) => !(await host.call(tool, { path: join(root, path) }, { server })).failed;
  expect([await can("reader", "read", "granted/a.txt"), await can("reader", "write", "granted/a.txt")]).toEqual([
    true,
    false,
  ]);
  expect([await can("writer", "write", "granted/a.txt"), await can("writer", "write", "granted/kept/c.txt")]).toEqual([
    true,
    false,
  ]);
  expect([await can("free", "read", "sibling/b.txt"), host.status("free").confinement]).toEqual([true, "unconfined"]);

  const read = host.tools().find(({ name }) => name === "read");
  grants.length = 0;
  const planned = await read.plan({ path: join(root, "granted/kept/c.txt") });
  expect(await planned.run({ signal: new AbortController().signal })).toMatchObject({ failed: true });
});

test("a loose script brings the code and packages that it names, and not its neighbours", async () => {
  const root = scratch({
    "server.mjs": 'import "./lib/part.mjs";',
    "lib/part.mjs": `import "zod"; import words from "../words.json" with { type: "json" };\n${serverCode}`,
    "words.json": "[]",
    "diary.txt": "private",
    "credentials.json": "{}",
    "named.txt": "named",
  });
  symlinkSync(join(repository, "node_modules"), join(root, "node_modules"));
  const host = await startHost({ test: { command: "node", args: ["server.mjs", "./named.txt"], cwd: root } });
  expect((await host.call("list", { path: root })).text).toBe("lib,named.txt,node_modules,server.mjs,words.json");
});

test("an entry that is added in the window gains no files by naming them", async () => {
  const root = scratch(files);
  const host = openHost();
  const named = join(root, "sibling/b.txt");
  await host.add({ command: "node", args: [testServer, "plain", named], env: { PYTHONPATH: root, NODE_PATH: root } });
  expect([await works(host, "read", { path: named }), await works(host, "read", { path: testServer })]).toEqual([
    false,
    true,
  ]);
  expect(host.status().warnings[0]).toContain(named);
});

test("the app's own runtime can be a server's command", async () => {
  const host = await startHost({ test: { command: process.execPath, args: [testServer] } });
  expect((await host.call("whoami")).text).toBe("nobody");
});

test("a server's variables arrive as written, and the app's own do not", async () => {
  withEnv({ OPENAI_API_KEY: "the-app's-own" });
  const env = { "ODD-NAME": 'it\'s $(a) `b` \\ "c"\n天氣', EMPTY: "" };
  const host = await startHost({ test: testEntry("plain", { env }) });
  const seen = JSON.parse((await host.call("env")).text);
  expect(seen).toMatchObject(env);
  expect(seen).not.toHaveProperty("OPENAI_API_KEY");
});

test("a folder that the command names, but that is not granted, is pointed out", async () => {
  const folder = scratch();
  const host = await startHost({
    test: { command: join(repository, "node_modules/.bin/mcp-server-filesystem"), args: [folder] },
  });
  expect(host.status()).toMatchObject({
    state: "failed",
    warnings: [expect.stringContaining(folder)],
    problem: { remedy: expect.stringContaining("folders that are granted") },
  });
});

test("where confinement is unavailable a server starts only if the user chooses to run it unconfined", async () => {
  const bin = join(scratch(), "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho 'setting up uid map: Permission denied' >&2; exit 1\n", {
    mode: 0o755,
  });
  withEnv({ PATH: `${bin}:${process.env.PATH}` });
  const host = openHost();
  await host.add(testEntry());
  const { config, state, problem } = host.status();
  expect(state).toBe("failed");
  expect(problem).toEqual({ cause: expect.stringContaining("uid map"), remedy: expect.stringContaining("AppArmor") });
  expect((await host.invoke("servers.environment")).confinementProblem).toEqual(problem);

  await host.save({ ...config, access: { ...config.access, confined: false } }, "test");
  expect(host.status()).toMatchObject({ state: "ready", confinement: "unconfined" });
});

test("the macOS profile denies by default, keeps a path inside its quotes, and opens the network only if allowed", () => {
  const policy = {
    visible: [{ path: '/Users/a") (allow default', writable: false }],
    hidden: "/data",
    home: "/data/own",
    cwd: "/",
  };
  const profile = seatbeltProfile({ ...policy, network: false });
  expect(profile.replace(/"(\\.|[^"\\])*"/g, '""')).not.toMatch(/allow default|network-outbound/);
  expect(profile).toContain("(deny default)");
  expect(seatbeltProfile({ ...policy, network: true })).toContain("network-outbound");
});
