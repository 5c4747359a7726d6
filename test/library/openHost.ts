import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openModelHost } from "../../src-main/workstation/openModelHost.ts";

export function openHost(home, options = {}) {
  const { settings = new Map(), keys = new Map() } = options;
  const events = [];
  const secrets = { get: async (key) => keys.get(key), set: keys.set.bind(keys), delete: keys.delete.bind(keys) };
  const emit = (event) => events.push(event);
  const host = openModelHost({ ...options, settings, secrets, dataFolder: join(home, "data"), emit });
  onTestFinished(() => host.close());
  return { host, settings, keys, events };
}
