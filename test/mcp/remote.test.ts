import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { hiddenSecret } from "../../src-main/protocol/servers.ts";
import { listen, openHost, startHost, until } from "./hostFixture.ts";

const json = (response, value, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));

/** The least of a Streamable HTTP server. Its one tool echoes the Authorization header, or pads it to `bytes`. */
async function answerMcp(request, response) {
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(await text(request));
  if (id === undefined) return response.writeHead(202).end();
  const results = {
    initialize: {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "test", version: "1" },
    },
    "tools/list": { tools: [{ name: "whoami", inputSchema: { type: "object" } }] },
    "tools/call": {
      content: [{ type: "text", text: `${request.headers.authorization}`.padEnd(params?.arguments?.bytes) }],
    },
  };
  json(response, { jsonrpc: "2.0", id, result: results[method] ?? {} });
}

async function protectedServer(authorizationEndpoint = undefined) {
  const state = { valid: undefined, grants: [] };
  const issuer = await listen(async (request, response) => {
    const body = await text(request);
    if (request.url === "/register") return json(response, { ...JSON.parse(body), client_id: "client" }, 201);
    if (request.url === "/token") {
      state.grants.push(new URLSearchParams(body).get("grant_type"));
      state.valid = `access-token-${state.grants.length}`;
      return json(response, { access_token: state.valid, refresh_token: "refresh-token", token_type: "Bearer" });
    }
    json(response, {
      issuer: issuer.url,
      authorization_endpoint: authorizationEndpoint ?? `${issuer.url}/authorize`,
      token_endpoint: `${issuer.url}/token`,
      registration_endpoint: `${issuer.url}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    });
  });
  const server = await listen((request, response) => {
    if (request.url.startsWith("/.well-known"))
      return json(response, { resource: server.url, authorization_servers: [issuer.url] });
    if (request.headers.authorization !== `Bearer ${state.valid}`) return response.writeHead(401).end();
    answerMcp(request, response);
  });
  return { state, issuer, server };
}

/** What the browser does once the user has agreed. */
function returnFrom(url, state = new URL(url).searchParams.get("state")) {
  return fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=granted&state=${state}`);
}

test("signing in waits for the user, checks the state, and lasts through expiry and a restart", async () => {
  const { state, issuer, server } = await protectedServer();
  const first = openHost();
  await first.add({ url: server.url, headers: { "X-Team": "blue" } });
  expect([first.status().state, first.opened, issuer.requests]).toEqual(["needs-sign-in", [], []]);

  const signingIn = first.invoke("servers.signIn", { server: "test" });
  await until(() => expect(first.opened).toHaveLength(1));
  expect((await returnFrom(first.opened[0], "another")).status).toBe(400);
  expect(state.grants).toEqual([]);
  await returnFrom(first.opened[0]);
  await signingIn;
  expect((await first.call("whoami")).text).toBe(`Bearer ${hiddenSecret}`);
  expect(server.requests.at(-1).headers["x-team"]).toBe("blue");
  expect(issuer.requests.filter(({ headers }) => headers["x-team"])).toEqual([]);
  await first.close();

  state.valid = "expired";
  const second = openHost({ settings: first.settings, dataFolder: first.dataFolder });
  await second.settled();
  expect([second.status().state, second.opened, state.grants]).toEqual([
    "ready",
    [],
    ["authorization_code", "refresh_token"],
  ]);
  expect(JSON.stringify([...second.settings])).not.toContain("-token");

  const other = await listen(answerMcp);
  const { config } = second.status();
  await second.save({ ...config, transport: { ...config.transport, url: other.url } }, "test");
  expect((await second.call("whoami")).text).toBe("undefined");
});

test("a server given for one run signs in by itself", async () => {
  const { server } = await protectedServer();
  expect((await startHost({ test: { url: server.url } }, { openUrl: returnFrom })).status().state).toBe("ready");
});

test.each(["file:///tmp/page.html", "made-up://run"])("D7: OAuth never opens %s", async (endpoint) => {
  const { server } = await protectedServer(endpoint);
  const host = openHost();
  await host.add({ url: server.url });
  await expect(host.invoke("servers.signIn", { server: "test" })).rejects.toThrow(/not a web page/);
  expect(host.opened).toEqual([]);
});

test("a token in a header is sent, hidden, and blamed when it is refused", async () => {
  const { state, server } = await protectedServer();
  state.valid = "right-token";
  const entry = (token) => ({ url: server.url, headers: { Authorization: `Bearer ${token}` } });
  const host = await startHost({ right: entry("right-token"), wrong: entry("wrong-token") });
  expect((await host.call("whoami")).text).toBe(hiddenSecret);
  expect(host.status("wrong")).toMatchObject({
    state: "failed",
    problem: { cause: expect.stringContaining("refused the credentials") },
  });
});

test("a remote server that goes away is reported, and taken up again when it is back", async () => {
  const server = await listen(answerMcp);
  const host = await startHost({ test: { url: server.url } });
  server.close();
  expect(await host.call("whoami")).toMatchObject({ failed: true });
  await until(() => expect(host.status().problem?.cause).toContain("ECONNREFUSED"));
  await listen(answerMcp, server.port);
  await until(() => expect(host.status().state).toBe("ready"));
});

test("C6: over HTTP too, an 11 MiB reply arrives and one past the limit is refused", async () => {
  const host = await startHost({ test: { url: (await listen(answerMcp)).url } });
  expect((await host.call("whoami", { bytes: 11 * 2 ** 20 })).text).toHaveLength(11 * 2 ** 20);
  expect(await host.call("whoami", { bytes: 33 * 2 ** 20 })).toMatchObject({
    failed: true,
    text: expect.stringContaining("32 MiB"),
  });
  await until(() => expect(host.status().state).toBe("ready"));
});
