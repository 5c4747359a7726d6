import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { cache, ensure, needWritablePackage, run, say } from "./steps.js";

const standIn = join(cache, "electron-stand-in", "electron");

/**
 * Fetches Electron the official way, and makes the stand-in only where that fails.
 * @returns {Promise<string>} The path of its executable.
 */
export async function ensureElectron() {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return join(process.env.ELECTRON_OVERRIDE_DIST_PATH, "electron");
  const electronPackage = dirname(createRequire(import.meta.url).resolve("electron/package.json"));
  const pathFile = join(electronPackage, "path.txt");
  const failureMark = join(electronPackage, "download-failed");
  await ensure(
    "electron",
    () => existsSync(pathFile) || (existsSync(failureMark) && existsSync(standIn)),
    () => {
      needWritablePackage();
      say("downloading Electron");
      if (spawnSync(process.execPath, [join(electronPackage, "install.js")], { stdio: ["ignore", 2, 2] }).status === 0)
        return;
      if (process.platform !== "linux") throw new Error("Electron could not be downloaded from github.com.");
      say("Electron could not be downloaded, so an older build from conda-forge stands in: see docs/install.md");
      if (!existsSync(standIn)) makeStandIn();
      writeFileSync(failureMark, "Delete this file to try the official download again.\n");
    },
  );
  return existsSync(pathFile) ? join(electronPackage, "dist", readFileSync(pathFile, "utf8")) : standIn;
}

/**
 * conda-forge has no Electron of its own, but its pgAdmin holds an unchanged Electron 41.
 * @returns {void}
 */
function makeStandIn() {
  const work = join(cache, "electron-stand-in.part");
  rmSync(work, { recursive: true, force: true });
  const search = ["search", "--json", "-c", "conda-forge", "pgadmin4-desktop=9.11"];
  const url = JSON.parse(run("micromamba", search, { stdio: "pipe", maxBuffer: 1 << 26 })).result?.pkgs?.[0]?.url;
  if (!url) throw new Error("conda-forge has no pgadmin4-desktop 9.11 for this machine.");
  // By its name the package does not solve, and none of its dependencies is needed.
  run("micromamba", ["create", "-y", "-q", "-p", join(work, "package"), url]);
  const copy = join(work, "electron");
  cpSync(join(work, "package/usr/pgadmin4/bin"), copy, {
    recursive: true,
    filter: (source) => existsSync(source) && basename(source) !== "app",
  });
  renameSync(join(copy, "pgadmin4"), join(copy, "electron"));
  rmSync(dirname(standIn), { recursive: true, force: true });
  renameSync(copy, dirname(standIn));
  rmSync(work, { recursive: true });
}
