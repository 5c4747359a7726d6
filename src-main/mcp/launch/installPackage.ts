import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { cacheFolder } from "../../platform/folders.ts";
import { ServerProblem } from "../ServerProblem.ts";
import { ancestorsOf } from "./paths.ts";
import type { PackageCommand } from "./readPackageCommand.ts";

/** Runs the installer with the network on, with `folder` as its home, and with no secrets and no granted folders. */
type RunInstaller = (step: {
  args: string[];
  folder: string;
  reads: string[];
  env: Record<string, string>;
}) => Promise<void>;

/**
 * Installs once, apart from running, so that the server itself needs no network and starts offline.
 * Each `runtime`, the path of Node or uv, gets its own installation, since native parts may differ.
 */
export async function installPackage(
  wanted: PackageCommand,
  runtime: string,
  run: RunInstaller,
): Promise<{ command: string[]; folder: string }> {
  const { installer, packages, options } = wanted;
  const key = createHash("sha256")
    .update(JSON.stringify([installer, packages, options, runtime]))
    .digest("hex");
  const link = join(cacheFolder(), "servers", `${installer}-${key.slice(0, 16)}`);
  if (!existsSync(link)) {
    await mkdir(join(cacheFolder(), "servers"), { recursive: true });
    const folder = await mkdtemp(`${link}-`);
    try {
      await (installer === "npm" ? installWithNpm : installWithUv)(wanted, folder, run);
      await rm(join(folder, "cache"), { recursive: true, force: true });
      // The link is what makes an installation count, so one that was cut short is never used.
      if (!existsSync(link)) await rm(link, { force: true });
      await symlink(folder, link);
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      // Another process may have been quicker.
      if (!existsSync(link)) throw error;
    }
  }
  if (installer === "uv") return { command: [join(link, "bin", wanted.program ?? "")], folder: link };
  const [name = ""] = Object.keys(readManifest(link).dependencies ?? {});
  const program = wanted.program ?? defaultProgram(link, name);
  const modules = join(link, "node_modules");
  // Node runs a folder by its package's main module.
  return { command: program ? [join(modules, ".bin", program)] : [runtime, join(modules, name)], folder: link };
}

/** Like npx, prefers what a project at or above `cwd` has installed, unless a version is named. */
export function findLocalPackage(
  { installer, packages: [name = ""], program }: PackageCommand,
  cwd: string,
): string | undefined {
  if (installer !== "npm" || !/^(@[\w.-]+\/)?\w[\w.-]*$/.test(name)) return undefined;
  for (const project of [cwd, ...ancestorsOf(cwd)]) {
    const installed = existsSync(join(project, "node_modules", name, "package.json"));
    const path = join(
      project,
      "node_modules",
      ".bin",
      program ?? (installed ? defaultProgram(project, name) : undefined) ?? name,
    );
    if (existsSync(path)) return path;
  }
  return undefined;
}

async function installWithNpm({ packages, options }: PackageCommand, folder: string, run: RunInstaller): Promise<void> {
  const npm = ["--prefix", folder, "--cache", join(folder, "cache"), "--no-audit", "--no-fund", "--no-update-notifier"];
  const settings = process.env.npm_config_userconfig ?? process.env.NPM_CONFIG_USERCONFIG ?? join(homedir(), ".npmrc");
  // The user's npm settings may hold a registry token, so the packages' own scripts run afterwards, without them.
  const install = [...npm, "--userconfig", settings, "--ignore-scripts", ...options, "install", "--", ...packages];
  await run({ args: install, folder, reads: [settings], env: variablesLike(/^npm_config_(registry|cafile)$/i) });
  if (readFileSync(join(folder, "node_modules", ".package-lock.json"), "utf8").includes('"hasInstallScript"')) {
    await run({ args: [...npm, "rebuild"], folder, reads: [], env: {} });
  }
}

function installWithUv({ packages, options }: PackageCommand, folder: string, run: RunInstaller): Promise<void> {
  const env = {
    ...variablesLike(/^UV_(DEFAULT_INDEX|INDEX_URL|NATIVE_TLS)$/),
    UV_TOOL_DIR: join(folder, "tools"),
    UV_TOOL_BIN_DIR: join(folder, "bin"),
    UV_PYTHON_INSTALL_DIR: join(folder, "python"),
    UV_CACHE_DIR: join(folder, "cache"),
  };
  return run({
    args: ["tool", "install", "--compile-bytecode", ...options, "--", ...packages],
    folder,
    reads: [],
    env,
  });
}

export function variablesLike(names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value && names.test(name) ? [[name, value]] : [])),
  );
}

function readManifest(folder: string): { dependencies?: object; bin?: string | Record<string, string> } {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

function defaultProgram(project: string, name: string): string | undefined {
  const { bin = {} } = readManifest(join(project, "node_modules", name));
  if (typeof bin === "string" || basename(name) in bin) return basename(name);
  const [first] = Object.keys(bin);
  if (new Set(Object.values(bin)).size <= 1) return first;
  throw new ServerProblem(`The package ${name} has several programs.`, `Name one: npx -y -p ${name} PROGRAM.`);
}
