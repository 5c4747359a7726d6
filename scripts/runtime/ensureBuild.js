import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensure, isCheckout, root, run, say } from "./steps.js";

const stamp = join(root, "out", ".built");
const installedLock = join(root, "node_modules", ".package-lock.json");
const sources = ["src-main", "src-preload", "src-renderer", "electron.vite.config.ts", "package.json"];

/**
 * Brings a checkout's packages and its `out` folder up to date.
 * @returns {Promise<void>}
 */
export async function ensureBuild() {
  if (!isCheckout) return;
  await ensure("packages", hasPackages, () => {
    say("installing packages");
    // Under `npm install -g`, npm hands its own global settings down to this process.
    const local = ["--global=false", "--location=project", `--prefix=${root}`, "--include=dev", "--ignore-scripts"];
    // The npm among the packages cannot be the one that replaces them.
    const PATH = process.env.PATH?.replaceAll(`${join(root, "node_modules", ".bin")}:`, "");
    const command = existsSync(installedLock) ? ["install", "--no-save"] : ["ci"];
    run("npm", [...command, ...local, "--loglevel=error"], { env: { ...process.env, PATH } });
  });
  await ensure("build", isBuilt, () => {
    say("building");
    const started = new Date();
    run(process.execPath, ["node_modules/electron-vite/bin/electron-vite.js", "build", "--logLevel=warn"]);
    writeFileSync(stamp, "");
    utimesSync(stamp, started, started);
  });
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

/** @returns {boolean} */
function isBuilt() {
  const built = statSync(stamp, { throwIfNoEntry: false });
  return built !== undefined && sources.every((source) => isOlder(join(root, source), built.mtimeMs));
}

/**
 * @param {string} path
 * @param {number} time
 * @returns {boolean}
 */
function isOlder(path, time) {
  const stats = statSync(path);
  return (
    stats.mtimeMs <= time &&
    (!stats.isDirectory() || readdirSync(path).every((name) => isOlder(join(path, name), time)))
  );
}
