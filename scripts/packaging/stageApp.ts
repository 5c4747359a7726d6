import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import lock from "../../package-lock.json" with { type: "json" };

const { platform, arch } = process;
const llama = platform === "darwin" ? `mac-${arch}(-metal)?` : `linux-${arch}(-vulkan)?`;

const leftOut = [
  // The installer brings Electron itself, and so needs nothing that downloads it.
  /^node_modules\/(electron$|@electron)/,
  // Optional companions that Deskhand never loads: types, the compiler, and the canvas that would draw PDF pages.
  /^node_modules\/(@types\/|@?typescript|@napi-rs\/canvas)/,
  new RegExp(`/@node-llama-cpp/(?!${llama}(/|$))`),
  new RegExp(`/better-sqlite3/(deps|src|prebuilds/(?!${platform}-${arch}\\.))`),
  /-musl$/,
  /\/gitRelease\.bundle$/,
  /\.(map|d\.[cm]?ts)$/,
  // Nested packages have entries of their own in the lock file.
  /\/node_modules$/,
];

/** Copies what the app needs at run time into `folder`, with this platform's native binaries only. */
export function stageApp(folder: string): void {
  const packages = Object.entries(lock.packages).flatMap(([path, entry]) => (path && !("dev" in entry) ? [path] : []));
  for (const path of ["out", "resources", "LICENSE", ...packages].filter(existsSync)) {
    cpSync(path, join(folder, path), {
      recursive: true,
      filter: (source) => !leftOut.some((rule) => rule.test(source)),
    });
  }
  const { name, productName, version, description, license, type, main } = manifest;
  const desktopName = `${name}.desktop`;
  const shipped = { name, productName, desktopName, version, description, license, type, main };
  writeFileSync(join(folder, "package.json"), JSON.stringify(shipped, null, 2));
}
