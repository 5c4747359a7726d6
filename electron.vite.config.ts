import { basename, resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import { globSync } from "tinyglobby";

const workers = Object.fromEntries(globSync("src-main/**/*.worker.ts").map((file) => [basename(file, ".ts"), file]));

export default defineConfig({
  main: {
    build: {
      // The window waits for these, and each is dozens of small files.
      externalizeDeps: { exclude: ["zod", "diff"] },
      rollupOptions: {
        input: { desktop: "src-main/desktop/main.ts", cli: "src-main/cli/main.ts", ...workers },
        // One flat folder, so that a worker lies beside whichever chunk starts it.
        output: { chunkFileNames: "[name]-[hash].js" },
      },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rollupOptions: { input: { bridge: "src-preload/bridge.ts" }, output: { format: "cjs" } } },
  },
  renderer: {
    root: "src-renderer",
    plugins: [react()],
    // The page is read from disk, so its size costs no download.
    build: { minify: true, chunkSizeWarningLimit: 2000, rollupOptions: { input: resolve("src-renderer/index.html") } },
  },
});
