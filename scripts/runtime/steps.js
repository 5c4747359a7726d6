// The files of this folder run before anything is installed, on a Node that cannot read TypeScript.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** False in a package that npm installed: npm never packs the lock file. */
export const isCheckout = existsSync(join(root, "package-lock.json"));

/** The same as `cacheFolder` in src-main/platform/folders.ts. */
export const cache =
  process.platform === "darwin"
    ? join(homedir(), "Library", "Caches", "Deskhand")
    : join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "deskhand");

/**
 * Standard output belongs to the command that is being set up.
 * @param {string} message
 * @returns {void}
 */
export function say(message) {
  console.error(`deskhand: ${message}`);
}

/** @returns {void} */
export function needWritablePackage() {
  try {
    accessSync(root, constants.W_OK);
  } catch {
    throw new Error(`The set-up is not finished, and you cannot write to ${root}. Run once: sudo deskhand --version`);
  }
}

/**
 * Runs a program to its end with its output on standard error, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} Its standard output, if `options.stdio` pipes that.
 */
export function run(program, args, options) {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
    ...options,
  });
  if (error && "code" in error && error.code === "ENOENT")
    throw new Error(`This step needs ${program}, which is not installed.`);
  if (error) throw error;
  if (status !== 0) {
    const command = [basename(program), ...args.slice(0, 1)].join(" ");
    throw new Error(
      `"${command}" failed (${signal ?? `exit code ${status}`}). ${String(stderr ?? "").slice(-2000)}`.trim(),
    );
  }
  return String(stdout ?? "");
}

/**
 * Does a step of the set-up unless it is done. A second process waits for the first instead of working beside it.
 * @param {string} name
 * @param {() => boolean} isDone
 * @param {() => void | Promise<void>} work
 * @returns {Promise<void>}
 */
export async function ensure(name, isDone, work) {
  if (isDone()) return;
  const lock = join(cache, `set-up-${name}.lock`);
  mkdirSync(cache, { recursive: true });
  for (let waits = 0; !takeLock(lock); waits++) {
    if (waits === 1) say(`waiting for another set-up, which holds ${lock}`);
    await setTimeout(500);
  }
  try {
    if (!isDone()) await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

/**
 * @param {string} lock
 * @returns {boolean}
 */
function takeLock(lock) {
  try {
    // A link gets its content, the owner's process id, in the same moment as its name.
    if (lstatSync(lock, { throwIfNoEntry: false })) process.kill(Number(readlinkSync(lock)), 0);
    symlinkSync(String(process.pid), lock);
    return true;
  } catch (error) {
    const { code, syscall } = /** @type {NodeJS.ErrnoException} */ (error);
    if (syscall === "kill") rmSync(lock, { force: true });
    else if (code !== "EEXIST" && code !== "ENOENT") throw error;
    return false;
  }
}
