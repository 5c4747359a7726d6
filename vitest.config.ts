import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      { extends: true, test: { name: "plain", include: ["test/**/*.test.ts"], exclude: ["**/*.model.test.ts"] } },
      {
        extends: true,
        test: {
          name: "model",
          include: ["test/**/*.model.test.ts"],
          // Inference needs every core, so these run alone and last.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
