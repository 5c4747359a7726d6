import { homedir } from "node:os";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hideSecrets, restoreSecrets } from "../../src-main/mcp/config/configSecrets.ts";
import { exportConfigs } from "../../src-main/mcp/config/exportConfigs.ts";
import { parseServerConfigs } from "../../src-main/mcp/parseConfig.ts";
import { hiddenSecret } from "../../src-main/protocol/servers.ts";
import { configsOf, openHost, scratch, testEntry, withEnv } from "./hostFixture.ts";

const parse = (json) => parseServerConfigs(json, { trusted: false });
const entry = '{"command": "npx", "args": ["-y", "@scope/notes@1.2.0"], "env": {"PORT": "80"}}';
const clean = {
  name: "notes",
  enabled: true,
  transport: { type: "stdio", command: "npx", args: ["-y", "@scope/notes@1.2.0"], env: { PORT: "80" } },
  access: { confined: true, folders: [], write: false, network: false },
};

test.each(
  Object.entries({
    "a clean list": `{"mcpServers": {"notes": ${entry}}}`,
    "comments, trailing commas and a BOM": `\uFEFF// mine\r\n{"mcpServers": {/* one */ "notes": ${entry},},}`,
    "VS Code's key": `{"inputs": [], "servers": {"notes": ${entry}}}`,
    "VS Code's settings": `{"editor.fontSize": 12, "mcp": {"servers": {"notes": ${entry}}}}`,
    "a code fence": `\`\`\`json\n${entry}\n\`\`\`\n`,
    "a bare entry": entry,
    "a named entry": `{"notes": ${entry}}`,
    "an entry without its braces": `"notes": ${entry},`,
    "a whole line as the command": '{"notes": {"command": "npx -y \'@scope/notes@1.2.0\'", "env": {"PORT": 80}}}',
    "an entry for Windows":
      '{"command": "cmd", "args": ["/c", "npx", "-y", "@scope/notes@1.2.0"], "env": {"PORT": "80"}}',
  }),
)("C8: %s is imported like a clean one", (_name, json) => {
  expect(parse(json)).toEqual([clean]);
});

test.each([
  ['{"mcpServers": {\n"a": {"command": "x" "args": []}}}', /comma expected on line 2/],
  ['{"mcpServers": {"a": {"command": "x"}, "a": {"command": "y"}}}', /"a" appears twice/],
  ['{"mcpServers": {"a": {"args": []}}}', /"a" has neither/],
  ['{"mcpServers": {"a": {"command": "x", "args": "y"}}}', /"a" cannot be read. args/],
  ['{"theme": "dark"}', /No servers were found/],
  ["", /not valid JSON/],
  [" ".repeat(1_000_001), /at most 1,000,000/],
])("a faulty list is refused with its cause (%#)", (json, cause) => {
  expect(() => parse(json)).toThrow(cause);
});

test("only a trusted list widens access or reads the environment", () => {
  withEnv({ NOTES_KEY: "from-the-environment" });
  const reference = ["$", "{NOTES_KEY}"].join("");
  const mcpServers = {
    free: { command: "~/free", sandbox: false, env: { KEY: reference } },
    wide: { command: "wide", sandbox: { network: true, write: true, folders: ["/srv"] } },
  };
  expect(parse(JSON.stringify({ mcpServers }))).toMatchObject([
    { access: clean.access, transport: { command: `${homedir()}/free`, env: { KEY: reference } } },
    { access: clean.access },
  ]);
  expect(configsOf(mcpServers)).toMatchObject([
    { access: { confined: false }, transport: { env: { KEY: "from-the-environment" } } },
    { access: { confined: true, network: true, write: true, folders: ["/srv"] } },
  ]);
  expect(() => configsOf({ a: { command: "x", sandbox: "no" } })).toThrow(/"sandbox" is false, or/);
});

const secret = "s3cr3t-Value";

test.each([
  { command: "x", env: { GITHUB_PERSONAL_ACCESS_TOKEN: secret } },
  { command: "x", env: { apiKey: secret } },
  { command: "x", env: { DATABASE_URL: `postgresql://me:${secret}@localhost/shop` } },
  { command: "x", env: { HEADERS: `{"Authorization": "Bearer ${secret}"}` } },
  { command: "x", env: { ANYTHING: `${secret}0123456789abcdefghij` } },
  { command: "x", args: ["--api-key", secret, `--token=${secret}`, "-e", `PASSWORD=${secret}`] },
  { command: "x", args: ["--header", `Authorization: Bearer ${secret}`] },
  { url: `https://example.com/mcp?api_key=${secret}&mode=fast` },
  { url: `https://example.com/s/${secret}0123456789abcdefghij/mcp` },
  { url: "https://example.com", headers: { Authorization: `Bearer ${secret}` }, oauth: { clientSecret: secret } },
])("D9: a secret is taken out of a config wherever it stands (%#)", (given) => {
  const [config] = configsOf({ test: given });
  const { hidden, values } = hideSecrets(config);
  expect(JSON.stringify(hidden)).not.toContain(secret);
  expect(restoreSecrets(hidden, values)).toEqual(config);
  expect(() => restoreSecrets(hidden, {})).toThrow(/Enter the secret value/);
});

test("what is no secret stays readable", () => {
  const env = {
    MAX_TOKENS: "100000",
    KEY_FILE: "/srv/key.pem",
    AUTH_MODE: "bearer",
    URL: "https://example.com/v1?a=b",
  };
  const [config] = configsOf({
    test: { command: "npx", args: ["-y", "@scope/server-keyboard@2025.4.8", "--no-auth", "/srv"], env },
  });
  expect(hideSecrets(config)).toEqual({ hidden: config, values: {} });
});

test("any config survives hiding and restoring, and export and import", () => {
  const word = fc.oneof(
    fc.stringMatching(/^[\w :=/@?&.-]{0,30}$/),
    fc.constantFrom("--token", "https://a:b@c/d?key=e"),
  );
  const entries = fc.record({ args: fc.array(word), env: fc.dictionary(fc.constantFrom("A", "TOKEN", "URL"), word) });
  fc.assert(
    fc.property(entries, fc.boolean(), (given, network) => {
      const [config] = configsOf({ test: { command: "x", sandbox: { network }, ...given } });
      const { hidden, values } = hideSecrets(config);
      const [imported] = parseServerConfigs(exportConfigs([hidden]), { trusted: true });
      expect(restoreSecrets(imported, values)).toEqual(config);
    }),
    { seed: 1 },
  );
});

test("other apps' servers are found, shown without secrets, and start only once saved", async () => {
  const list = JSON.stringify({
    mcpServers: { test: testEntry("plain", { sandbox: false, env: { API_TOKEN: secret } }) },
  });
  const files = [
    ".config/Claude/claude_desktop_config.json",
    ".cursor/mcp.json",
    ".config/Code/User/mcp.json",
    ".lmstudio/mcp.json",
  ];
  withEnv({ HOME: scratch(Object.fromEntries(files.map((file) => [file, list]))), XDG_CONFIG_HOME: "" });
  const host = openHost();
  const found = await host.invoke("servers.discover");
  expect(found.map(({ app }) => app)).toEqual(["Claude Desktop", "Cursor", "VS Code", "LM Studio"]);
  const [config] = found[0].servers;
  expect(config).toMatchObject({ access: { confined: true }, transport: { env: { API_TOKEN: hiddenSecret } } });
  expect(host.statuses()).toEqual([]);

  await host.save(config);
  expect(host.status().state).toBe("ready");
  expect(host.redact(secret)).toBe(hiddenSecret);
  await expect(host.save(config)).rejects.toThrow(/already a server named/);
});
