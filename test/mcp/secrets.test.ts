import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openSecrets } from "../../src-main/platform/secrets.ts";
import { hiddenSecret } from "../../src-main/protocol/servers.ts";
import { scriptedModel } from "../support/scriptedModel.ts";
import { configsOf, openHost, scratch, testEntry } from "./hostFixture.ts";
import { openStation } from "./stationFixture.ts";

const token = "tok_9f8e7d6c5b4a-secret";

test("without a keyring, secrets are files that only the user can read", async () => {
  const folder = scratch();
  await Promise.all([openSecrets(folder).set("a", "one"), openSecrets(folder).set("../b", "two")]);
  const secrets = openSecrets(folder);
  expect([await secrets.keptIn(), await secrets.get("a"), await secrets.get("../b")]).toEqual(["file", "one", "two"]);
  const modes = ["", ...readdirSync(join(folder, "secrets"))].map(
    (name) => statSync(join(folder, "secrets", name)).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600, 0o600]);
  await secrets.delete("a");
  expect(await secrets.get("a")).toBeUndefined();
});

test("D9: an echoed token, whole or split, reaches no log, event, export, prompt or database", async () => {
  const model = scriptedModel([[["leak", {}]], [["env", {}]], "Done."]);
  const { invoke, add, ask, events, dataFolder, close } = openStation({ model });
  const env = { API_TOKEN: token };
  await add(configsOf({ dying: testEntry("dying", { env }) })[0]);
  await add(configsOf({ test: testEntry("plain", { env }) })[0]);
  const { calls, conversation } = await ask("Use the leak tool, then the env tool.");
  expect(calls[0].result).toBe(`whole ${hiddenSecret}split ${hiddenSecret}`);
  expect(JSON.parse(calls[1].result).API_TOKEN).toBe(hiddenSecret);

  const logs = [await invoke("servers.log", { server: "test" }), await invoke("servers.log", { server: "dying" })];
  expect(logs[0]).toContain(`using ${hiddenSecret} now`);
  expect(logs[1].join()).toContain(`The token ${hiddenSecret} was rejected`);
  const exported = [
    await invoke("servers.export", {}),
    await invoke("conversations.export", { conversation, format: "json" }),
  ];
  expect(JSON.stringify([logs, exported, events, model.requests])).not.toContain(token.slice(9));

  await close();
  const holders = readdirSync(dataFolder, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(token),
  );
  expect(holders.map(({ parentPath }) => parentPath)).toEqual(Array(2).fill(join(dataFolder, "secrets")));
});

test("a hidden secret that is saved back is kept, also through a rename, and goes with its server", async () => {
  const host = openHost();
  await host.add(testEntry("plain", { env: { API_TOKEN: token } }));
  await host.save({ ...host.status().config, name: "renamed" }, "test");
  expect(host.status()).toMatchObject({ state: "ready", config: { transport: { env: { API_TOKEN: hiddenSecret } } } });
  const folder = join(host.dataFolder, "secrets");
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([
    expect.stringContaining(token),
  ]);

  await expect(host.save({ ...host.status().config, name: "copy" })).rejects.toThrow(
    /Enter the secret value.*API_TOKEN/,
  );
  await host.invoke("servers.remove", { server: "renamed" });
  expect(readdirSync(folder)).toEqual([]);
});
