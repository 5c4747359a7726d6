import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensure, isCheckout, needWritablePackage, root, run, say } from "./steps.js";

export const stamp = join(root, "out", "built-from");
const installedLock = join(root, "node_modules", ".package-lock.json");
const sources = ["src-main", "src-preload", "src-renderer", "electron.vite.config.ts", "package.json"];

/**
 * Brings the packages and the `out` folder up to date. An installed package that came unbuilt is built here too, and
 * not in a `prepare` script: with one, `npm install -g` of a git URL links npm's temporary clone over the install.
 * @returns {Promise<void>}
 */
export async function ensureBuild() {
  if (isCheckout) await ensure("packages", hasPackages, installPackages);
  await ensure(
    "build",
    () => existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint(),
    () => {
      if (!isCheckout) installPackages();
      say("building");
      const builtFrom = fingerprint();
      run(process.execPath, ["node_modules/electron-vite/bin/electron-vite.js", "build", "--logLevel=warn"]);
      writeFileSync(stamp, builtFrom);
    },
  );
}

/** @returns {void} */
function installPackages() {
  needWritablePackage();
  say("installing packages");
  // The npm among the packages cannot be the one that replaces them.
  const PATH = process.env.PATH?.replaceAll(`${join(root, "node_modules", ".bin")}:`, "");
  const command = isCheckout && !existsSync(installedLock) ? ["ci"] : ["install", "--no-save"];
  run("npm", [...command, "--include=dev", "--ignore-scripts", "--loglevel=error"], { env: { ...process.env, PATH } });
}

/** @returns {boolean} */
function hasPackages() {
  if (!existsSync(installedLock)) return false;
  const installed = packagesIn(installedLock);
  return Object.entries(packagesIn(join(root, "package-lock.json"))).every(
    ([path, { version, optional, devOptional }]) =>
      !path || optional || devOptional || installed[path]?.version === version,
  );
}

/**
 * @param {string} lockFile
 * @returns {Record<string, {version: string, optional?: boolean, devOptional?: boolean}>}
 */
function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, "utf8")).packages;
}

/**
 * Of contents, since times do not survive packing.
 * @returns {string}
 */
export function fingerprint() {
  const hash = createHash("sha1");
  for (const file of sources.flatMap(filesIn)) hash.update(file).update(readFileSync(join(root, file)));
  return hash.digest("hex");
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesIn(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  const names = readdirSync(join(root, path)).filter((name) => !name.startsWith("."));
  return names.sort().flatMap((name) => filesIn(join(path, name)));
}
