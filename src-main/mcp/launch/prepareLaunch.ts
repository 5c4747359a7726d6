import { mkdir } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Grant } from "../../protocol/permissions.ts";
import type { ServerConfig } from "../../protocol/servers.ts";
import { presetOf } from "../presets.ts";
import { ServerProblem } from "../ServerProblem.ts";
import { confine, confinementProblem, type Policy } from "./confine.ts";
import { createLocator } from "./createLocator.ts";
import { findLocalPackage, installPackage, variablesLike } from "./installPackage.ts";
import { knownServerDefaults } from "./knownServerDefaults.ts";
import { namedFiles } from "./namedFiles.ts";
import { isInside, kindOf } from "./paths.ts";
import { installationFiles, interpreterOf } from "./programFiles.ts";
import { type PackageCommand, readPackageCommand } from "./readPackageCommand.ts";
import { runInstaller } from "./runInstaller.ts";
import type { Launch } from "./spawnTethered.ts";

export type LaunchSetting = {
  /** The server's private folder. */
  home: string;
  dataFolder: string;
  folders: Grant[];
  /** Given on the command line: it starts where the terminal is, with that PATH, and may read the files that it names. */
  fromTerminal: boolean;
  loginPath(): Promise<string[]>;
  signal: AbortSignal;
  log(line: string): void;
  warn(warning: string): void;
  onStage(stage: "installing" | "starting"): void;
};

export type Stdio = Extract<ServerConfig["transport"], { type: "stdio" }>;

const basicVariables = /^(LANG|LC_\w+|TZ|USER|LOGNAME|SHELL)$/;
const certificateVariables = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)$/;
const proxyVariables = /^(https?|all|no)_proxy$/i;
const sessionVariables =
  /^(HOME|TMPDIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|DOCKER_HOST)$/;

/** Finds a local server's program, installs it if it is a package, and works out its environment and confinement. */
export async function prepareLaunch(config: ServerConfig, transport: Stdio, setting: LaunchSetting): Promise<Launch> {
  const { confined, network } = config.access;
  const { home, folders, fromTerminal } = setting;
  const problem = confined && (await confinementProblem());
  if (problem) throw new ServerProblem(problem.cause, problem.remedy);
  await mkdir(join(home, "tmp"), { recursive: true, mode: 0o700 });
  const cwd = resolve(transport.cwd ?? (fromTerminal ? "." : home));
  const absent = [cwd, ...config.access.folders].find((folder) => !kindOf(folder));
  if (absent) throw new ServerProblem(`The folder ${absent} does not exist.`, "Correct it in the server's settings.");

  const preset = presetOf(config);
  const granted = folders.map(({ path }) => path);
  if (preset?.id === "filesystem" && granted.length === 0) {
    throw new ServerProblem("No folder is granted.", "Grant a folder, and this server starts.");
  }
  const wanted = readPackageCommand(transport.command, transport.args);
  const places = [homedir(), tmpdir(), setting.dataFolder, ...granted];
  const search = { launcher: wanted?.installer ?? transport.command, cwd, places, preferOwnNode: preset !== undefined };
  const { locate, path, needed, variables } = await createLocator(transport, search, setting);

  async function launch(
    command: string[],
    env: Record<string, string>,
    policy: Omit<Policy, "hidden">,
  ): Promise<Launch> {
    const certificates = variablesLike(certificateVariables);
    // What is granted for writing stays writable, although the program's own files may lie inside it.
    const reads = [...needed, ...Object.values(certificates)]
      .filter((file) => !policy.visible.some((grant) => isInside(file, grant.path)))
      .map((file) => ({ path: file, writable: false }));
    const temporary = process.platform === "darwin" ? join(policy.home, "tmp") : "/tmp";
    return {
      wrapper: confined
        ? await confine({ ...policy, visible: [...reads, ...policy.visible], hidden: setting.dataFolder })
        : [],
      command,
      cwd: policy.cwd,
      env: {
        ...variablesLike(basicVariables),
        ...certificates,
        ...((policy.network || !confined) && variablesLike(proxyVariables)),
        ...(confined ? { ...variables, HOME: policy.home, TMPDIR: temporary } : variablesLike(sessionVariables)),
        ...env,
        PATH: path.join(":"),
      },
    };
  }

  async function packageProgram(wanted: PackageCommand): Promise<string[]> {
    const runtime = await locate(wanted.installer === "npm" ? "node" : "uv");
    const local = !preset && cwd !== home && findLocalPackage(wanted, cwd);
    if (local) return [await locate(local)];
    const { command, folder } = await installPackage(wanted, runtime, async (step) => {
      setting.onStage("installing");
      await mkdir(join(step.folder, "tmp"), { recursive: true });
      const visible = step.reads.map((file) => ({ path: file, writable: false }));
      const policy = { visible, home: step.folder, cwd: step.folder, network: true };
      const installer = await launch([await locate(wanted.installer), ...step.args], step.env, policy);
      await runInstaller(installer, wanted.packages.join(" "), setting);
    });
    // The package wrote this folder, so no link or `#!` line in it may widen what it sees.
    needed.push(folder);
    return command;
  }

  const program = wanted ? await packageProgram(wanted) : [await locate(transport.command)];
  const args = [...(wanted?.args ?? transport.args), ...(preset?.id === "filesystem" ? granted : [])];
  const line = [transport.command, ...transport.args];
  const defaults = confined || preset ? knownServerDefaults(line, { home, path, confined }) : {};
  if (confined) {
    const [first = ""] = program;
    if (!wanted && /^(ba|z|da)?sh$/.test(basename(interpreterOf(first) ?? first))) {
      // A wrapper in shell may start either interpreter.
      for (const name of ["node", "python3"]) await locate(name).catch(() => {});
    }
    const browser = defaults.PLAYWRIGHT_MCP_EXECUTABLE_PATH;
    const named = namedFiles(transport, { cwd, home, places, fromTerminal });
    needed.push(...named.needed, ...(browser ? installationFiles(browser) : []));
    for (const other of named.others.filter((file) => ![...needed, ...granted].some((seen) => isInside(file, seen)))) {
      setting.warn(`Its settings name ${other}, which it cannot see. Grant it that folder if it needs it.`);
    }
    const outermost = [...new Set(needed)].filter(
      (file, _index, all) => kindOf(file) && !all.some((outer) => outer !== file && isInside(file, outer)),
    );
    setting.log(`Confined. In order to start, it can read: ${outermost.join(", ")}`);
  }
  setting.onStage("starting");
  return launch([...program, ...args], { ...defaults, ...transport.env }, { visible: folders, home, cwd, network });
}
