import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { ensure, run, say } from "./steps.js";

/** What Electron and llama.cpp link against beyond the C and C++ runtimes, as Debian's package relations. */
export const packageOfLibrary = {
  "libgtk-3.so.0": "libgtk-3-0t64 | libgtk-3-0",
  "libnss3.so": "libnss3",
  "libasound.so.2": "libasound2t64 | libasound2",
  "libgbm.so.1": "libgbm1",
};

/** @returns {Promise<void>} */
export function ensureLibraries() {
  return ensurePackages(() => {
    const known = spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout;
    if (!known) return [];
    return Object.entries(packageOfLibrary).flatMap(([library, name]) => (known.includes(library) ? [] : [name]));
  });
}

/**
 * Does nothing on a system without dpkg.
 * @param {string[]} names
 * @returns {Promise<void>}
 */
export function ensureDebianPackages(names) {
  return ensurePackages(() =>
    names.filter((name) => {
      const { error, stdout } = spawnSync("dpkg-query", ["--status", name], { encoding: "utf8" });
      return !error && !stdout.includes("ok installed");
    }),
  );
}

/**
 * Root installs what is missing; anyone else gets the one line that does.
 * @param {() => string[]} findMissing
 * @returns {Promise<void>}
 */
function ensurePackages(findMissing) {
  return ensure(
    "system",
    () => findMissing().length === 0,
    () => {
      const missing = findMissing().join(", ");
      if (!existsSync("/usr/bin/apt-get"))
        throw new Error(`Install your system's counterparts of Debian's ${missing}.`);
      if (process.getuid?.() !== 0) {
        throw new Error(
          `System packages are missing. Install them with:\n  sudo apt-get update && sudo apt-get satisfy "${missing}"`,
        );
      }
      say(`installing system packages: ${missing}`);
      const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
      // One unreachable source fails the update, though the packages may well come from another.
      spawnSync("apt-get", ["update", "-qq"], { env, stdio: ["ignore", 2, 2] });
      run("apt-get", ["satisfy", "-qq", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=300", missing], { env });
    },
  );
}
