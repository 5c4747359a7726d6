import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ancestorsOf, isInside, kindOf, linksOn } from "./paths.ts";

export const scriptName = /\.([cm]?[jt]s|py|sh|rb|php|jar)$/;
const manifests = ["package.json", "pyproject.toml"];
const mostLooseFiles = 200;

/** The command of a script's `#!` line: a path, or a name to look up. */
export function interpreterOf(program: string): string | undefined {
  const descriptor = openSync(program, "r");
  const head = Buffer.alloc(512);
  readSync(descriptor, head);
  closeSync(descriptor);
  return /^#! *(?:\S*\/env +(?:-\S+ +)*)?([^\s\0]+)/.exec(head.toString())?.[1];
}

/** A program, and the libraries of each installation that leads to it: a Node in the home folder, a Python venv. */
export function installationFiles(program: string): string[] {
  const real = realpathSync(program);
  const hops = [program, ...linksOn(program).map(({ target }) => target), real];
  const prefixes = hops.filter((hop) => basename(dirname(hop)) === "bin").map((hop) => dirname(dirname(hop)));
  const parts = ["lib", "lib64", "libexec", "pyvenv.cfg", "ssl/cacert.pem"];
  const libraries = prefixes
    .filter((prefix) => prefix !== homedir())
    .flatMap((prefix) => parts.map((part) => join(prefix, part)));
  // Electron and Chrome keep their parts beside the program, or in its bundle.
  const bundle = /^.*\.app(?=\/)/.exec(real)?.[0] ?? (kindOf(join(dirname(real), "icudtl.dat")) && dirname(real));
  return [program, ...libraries, ...(bundle ? [bundle] : [])];
}

/** Whether a folder is one program's own. One that holds any of the user's `places` is more than that. */
export function isProject(folder: string, places: string[]): boolean {
  return manifests.some((name) => kindOf(join(folder, name))) && !places.some((place) => isInside(place, folder));
}

/** A script and its packages. The folder that a loose script happens to lie in stays hidden. */
export function scriptFiles(script: string, places: string[]): string[] {
  const real = realpathSync(script);
  const above = ancestorsOf(real);
  const packages = above.flatMap((folder) => [join(folder, "node_modules"), join(folder, "package.json")]);
  const project = above.find((folder) => manifests.some((name) => kindOf(join(folder, name))));
  return [script, ...packages, ...(project && isProject(project, places) ? [project] : namedCode(real))];
}

/** The code in and below a script's folder that the script names, directly or not, and the packages named by path. */
function namedCode(script: string): string[] {
  const root = dirname(script);
  const found = new Set([script]);
  for (const file of found) {
    if (found.size > mostLooseFiles) break;
    if (kindOf(file) !== "file" || file.endsWith(".json") || statSync(file).size > 1_000_000) continue;
    for (const word of new Set(readFileSync(file, "utf8").match(/[\p{L}\p{N}_@./-]+/gu))) {
      const packages = /^(.*?\/node_modules)(\/|$)/.exec(word)?.[1];
      if (packages) found.add(resolve(dirname(file), packages));
      const endings = file.endsWith(".py")
        ? ["", ".py"]
        : word.startsWith(".")
          ? ["", ".js", ".ts", "/index.js"]
          : [""];
      for (const path of endings.flatMap((ending) => [
        resolve(dirname(file), word + ending),
        join(dirname(file), word + ending),
      ])) {
        const isCode = (scriptName.test(path) || path.endsWith(".json")) && kindOf(path) === "file";
        const real = isCode ? realpathSync(path) : "";
        if (isInside(real, root) && !real.slice(root.length).includes("/.")) found.add(path);
      }
    }
  }
  return [...found];
}
