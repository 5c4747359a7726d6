import { execFileSync, spawn } from "node:child_process";
import { chmodSync, globSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { listen, scratch, until } from "./hostFixture.ts";

/** Debian's PostgreSQL on loopback, with a table of three products. Its user is allowed to write. */
export async function startPostgres() {
  const [bin] = globSync("/usr/lib/postgresql/*/bin");
  if (!bin) throw new Error("This test needs Debian's postgresql package.");
  const folder = scratch();
  chmodSync(folder, 0o777);
  writeFileSync(join(folder, "password"), "shop-password");
  // PostgreSQL refuses to run as root.
  const options = { cwd: folder, ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }) };
  execFileSync(
    join(bin, "initdb"),
    ["-D", "data", "-U", "shop", "-A", "scram-sha-256", "--pwfile=password", "--no-sync", "--no-locale"],
    options,
  );
  const { port, close } = await listen(() => {});
  close();
  const server = spawn(join(bin, "postgres"), ["-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", "", "-F"], {
    ...options,
    stdio: "ignore",
  });
  const exited = new Promise((resolve) => server.once("exit", resolve));
  onTestFinished(() => server.kill("SIGINT") && exited);

  const url = `postgresql://shop:shop-password@127.0.0.1:${port}/postgres`;
  const query = (sql) =>
    execFileSync(join(bin, "psql"), [url, "-XAtc", sql], { encoding: "utf8", stdio: "pipe" }).trim();
  await until(() => query("SELECT 1"));
  query(
    "CREATE TABLE products (name text, price int); INSERT INTO products VALUES ('kettle', 37), ('lamp', 52), ('mug', 8)",
  );
  return { url, query };
}

export function servePage() {
  const page = "<title>Harbour Library opening hours</title><h1>Opening hours</h1><p>We close at 19:45.</p>";
  return listen((_request, response) => response.writeHead(200, { "content-type": "text/html" }).end(page));
}

/** A stand-in for GitHub's API, and the usual pasted entry with one more variable, which sends the server there. */
export async function mockGitHub(token) {
  const mock = await listen((request, response) => {
    const allowed = request.headers.authorization === `Bearer ${token}`;
    const body = allowed
      ? [{ number: 41, title: "Lamp flickers at dusk", state: "open" }]
      : { message: "Bad credentials" };
    response.writeHead(allowed ? 200 : 401, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const redirect = `const real = fetch; globalThis.fetch = (url, init) => real("${mock.url}" + new URL(url).pathname, init);`;
  const env = {
    GITHUB_PERSONAL_ACCESS_TOKEN: token,
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(redirect)}`,
  };
  return { ...mock, entry: { command: "npx", args: ["-y", "@modelcontextprotocol/server-github"], env } };
}
