import { join } from "node:path";
import { expect, test } from "vitest";
import { listStates } from "../../src-main/models/local/stateFolder.ts";
import { openHost } from "./openHost.ts";
import { emptyHome } from "./support.ts";

const choice = { type: "local", path: process.env.DESKHAND_TEST_MODEL, contextSize: 2048 };

test("a real model passes the check, and the result is remembered", async () => {
  const home = emptyHome();
  const { host, settings } = openHost(home);
  await host.handlers["models.choose"]({ choice });
  const check = await host.handlers["models.check"]({});
  expect(check.passed).toBeGreaterThanOrEqual(3);
  expect(check.tokensPerSecond).toBeGreaterThan(0);
  expect(host.status().load).toMatchObject({ state: "ready", loaded: { contextSize: 2048 } });
  expect(openHost(home, { settings }).host.status()).toMatchObject({ check, load: { state: "idle" } });
});

test("closing does not save the state of a deleted conversation, and does save another's", async () => {
  const home = emptyHome();
  for (const conversation of ["kept", "deleted"]) {
    const { host } = openHost(home, { choice });
    const messages = [{ role: "user", text: `This one is ${conversation}. `.repeat(20) }];
    const request = { messages, tools: [], toolChoice: "none", maxTokens: 2, conversation };
    await host.current().generate(request, () => {}, new AbortController().signal);
    await host.forgetConversation("deleted");
    await host.close();
  }
  expect((await listStates(join(home, "data/prompt-cache"))).map(({ owner }) => owner)).toEqual(["kept"]);
});
