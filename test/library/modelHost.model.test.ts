import { expect, test } from "vitest";
import { openHost } from "./openHost.ts";
import { emptyHome } from "./support.ts";

test("a real model passes the check, and the result is remembered", async () => {
  const home = emptyHome();
  const { host, settings } = openHost(home);
  await host.handlers["models.choose"]({
    choice: { type: "local", path: process.env.DESKHAND_TEST_MODEL, contextSize: 2048 },
  });
  const check = await host.handlers["models.check"]({});
  expect(check.passed).toBeGreaterThanOrEqual(3);
  expect(check.tokensPerSecond).toBeGreaterThan(0);
  expect(host.status().load).toMatchObject({ state: "ready", loaded: { contextSize: 2048 } });
  expect(openHost(home, { settings }).host.status()).toMatchObject({ check, load: { state: "idle" } });
});
