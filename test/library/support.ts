import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

export const gguf = (bytes = 300_000) => Buffer.concat([Buffer.from("GGUF"), randomBytes(bytes - 4)]);

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** An empty home folder, with no variable that points at the real one. */
export function emptyHome() {
  const home = mkdtempSync(join(tmpdir(), "deskhand-home-"));
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_CACHE_HOME", join(home, ".cache"));
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|OLLAMA_|OPENAI_|XDG_DATA_HOME)/.test(name)) vi.stubEnv(name, undefined);
  }
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  return home;
}

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A Hugging Face on loopback. `hub.send` can be replaced to misbehave. */
export async function mockHub(repositories) {
  const hub = {
    requests: [],
    send(response, content, start) {
      response.writeHead(start > 0 ? 206 : 200).end(content.subarray(start));
    },
  };
  const url = await listen((request, response) => {
    hub.requests.push({ url: request.url, ...request.headers });
    const tree = /^\/api\/models\/(.+)\/tree\/main/.exec(request.url);
    const [, repository, path] = tree ?? /^\/(.+)\/resolve\/main\/(.+)/.exec(request.url);
    const files = repositories[repository];
    if (!files) return response.writeHead(404).end();
    if (!tree) return hub.send(response, files[path], Number(/\d+/.exec(request.headers.range)?.[0] ?? 0));
    const entries = Object.entries(files).map(([path, content]) => ({
      type: "file",
      path,
      size: content.length,
      lfs: { oid: createHash("sha256").update(content).digest("hex") },
    }));
    response.end(JSON.stringify(entries));
  });
  vi.stubEnv("HF_ENDPOINT", url);
  return hub;
}
