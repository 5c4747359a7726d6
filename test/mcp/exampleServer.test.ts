import { join } from "node:path";
import { expect, test } from "vitest";
import { repository, startHost } from "./hostFixture.ts";

test("the example server answers, and its errors say what would work", async () => {
  const host = await startHost({ test: { command: "node", args: [join(repository, "resources/example-server.mjs")] } });
  expect((await host.call("get_weather", { city: "new york" })).text).toBe("New York: 21 °C, windy.");
  expect((await host.call("get_local_currency", { city: "Tokyo" })).text).toBe("Tokyo uses JPY.");
  expect((await host.call("convert_currency", { amount: 9, from: "EUR", to: "jpy" })).text).toBe("9 EUR is 1500 JPY.");
  expect(await host.call("get_weather", { city: "Atlantis" })).toMatchObject({
    failed: true,
    text: expect.stringContaining("Paris"),
  });
  expect(await host.call("convert_currency", { amount: "9" })).toMatchObject({
    failed: true,
    text: '"amount" must be a number.',
  });
});
