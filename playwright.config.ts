import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/window",
  testMatch: "*.spec.ts",
  workers: 1,
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 30_000 },
});
