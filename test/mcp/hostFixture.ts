import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openMcpHost } from "../../src-main/mcp/openMcpHost.ts";
import { parseServerConfigs } from "../../src-main/mcp/parseConfig.ts";
import { openSecrets } from "../../src-main/platform/secrets.ts";

// No test may touch the keyring of whoever runs it.
process.env.DBUS_SESSION_BUS_ADDRESS = "disabled:";

export const repository = join(import.meta.dirname, "..", "..");
export const testServer = join(import.meta.dirname, "testServer.mjs");
export const everything = join(repository, "node_modules/.bin/mcp-server-everything");

export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "deskhand-mcp-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
  return folder;
}

/** Sets variables until the test ends. */
export function withEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

export const configsOf = (mcpServers) => parseServerConfigs(JSON.stringify({ mcpServers }), { trusted: true });

export const testEntry = (mode = "plain", more = {}) => ({ command: "node", args: [testServer, mode], ...more });

export const until = (check) => vi.waitFor(check, { timeout: 50_000, interval: 25 });

/** A host as the window has it, or, given `only`, as the command line has it. */
export function openHost({ only, grants = [], dataFolder = scratch(), settings = new Map(), openUrl } = {}) {
  const events = [];
  const opened = [];
  const host = openMcpHost({
    settings,
    secrets: openSecrets(dataFolder),
    dataFolder,
    emit: (event) => events.push(event),
    grants: () => grants,
    openUrl: (url) => {
      opened.push(url);
      return openUrl?.(url);
    },
    only: only && configsOf(only),
  });
  onTestFinished(() => host.close());
  const invoke = async (name, input = {}) => host.handlers[name](input);
  const status = (name) => host.statuses().find(({ config }) => name === undefined || config.name === name);
  function plan(name, input = {}, server = undefined) {
    const tool = host.tools().find((tool) => tool.name === name && (!server || tool.server === server));
    if (!tool) throw new Error(`No tool ${name}: ${JSON.stringify(host.statuses().map(({ problem }) => problem))}`);
    return tool.plan(input);
  }
  async function save(config, replaces = undefined) {
    await invoke("servers.save", { config, replaces });
    await host.settled();
  }
  return {
    ...host,
    ...{ dataFolder, settings, events, opened, invoke, status, plan, save },
    add: (entry, name = "test") => save(configsOf({ [name]: entry })[0]),
    log: (server = "test") => host.handlers["servers.log"]({ server }),
    async call(name, input = {}, { server, signal = new AbortController().signal, onProgress = () => {} } = {}) {
      return (await plan(name, input, server)).run({ signal, onProgress });
    },
  };
}

export async function startHost(only, options = {}) {
  const host = openHost({ only, ...options });
  await host.settled();
  return host;
}

export async function presetConfig(invoke, id, env = {}) {
  const { config } = (await invoke("servers.environment", {})).presets.find((preset) => preset.id === id);
  return { ...config, transport: { ...config.transport, env } };
}

/** A loopback listener that records its requests. */
export async function listen(handle, port = 0) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, port: server.address().port, requests, close };
}

/** The ids of the living processes whose command line holds `marker`. */
export function processesWith(marker) {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
}
