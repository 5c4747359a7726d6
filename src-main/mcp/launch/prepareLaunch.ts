import { mkdir } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { Grant } from "../../protocol/permissions.ts";
import type { ServerConfig } from "../../protocol/servers.ts";
import { presetOf } from "../presets.ts";
import { ServerProblem } from "../ServerProblem.ts";
import { bundledNode } from "./bundledNode.ts";
import { confine, confinementProblem } from "./confine.ts";
import { findProgram, isProgram, splitPath } from "./findProgram.ts";
import { findLocalPackage, installPackage, type RunInstaller, variablesLike } from "./installPackage.ts";
import { knownServerDefaults } from "./knownServerDefaults.ts";
import { isInside, kindOf } from "./paths.ts";
import { installationFiles, interpreterOf, isProject, scriptFiles, scriptName } from "./programFiles.ts";
import { maxLogLineBytes, readLines } from "./readLines.ts";
import { readPackageCommand } from "./readPackageCommand.ts";
import { type Launch, spawnTethered } from "./spawnTethered.ts";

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
  onInstalling(installing: boolean): void;
};

type Stdio = Extract<ServerConfig["transport"], { type: "stdio" }>;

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
  for (const path of [cwd, ...config.access.folders]) {
    if (!kindOf(path))
      throw new ServerProblem(`The folder ${path} does not exist.`, "Correct it in the server's settings.");
  }

  const preset = presetOf(config);
  const wanted = readPackageCommand(transport.command, transport.args);
  const launcher = wanted?.installer ?? transport.command;
  const own = await bundledNode();
  const path = [...(preset ? [own.folder] : []), ...(await searchPath(transport, launcher, setting)), own.folder];
  const places = [homedir(), tmpdir(), setting.dataFolder, ...folders.map((grant) => grant.path)];
  const needed: string[] = [];

  /** Also notes what the program needs in order to run, and lets the server's PATH lead to the same one. */
  async function locate(name: string, depth = 0): Promise<string> {
    const program = name.includes("/") ? resolve(cwd, name) : await findProgram(name, path);
    if (!program || !isProgram(program)) throw missingProgram(name, program, path.slice(0, -1));
    if (!name.includes("/") && (await findProgram(name, path.slice(0, 1))) !== program) path.unshift(dirname(program));
    const interpreter = depth < 3 ? interpreterOf(program) : undefined;
    if (dirname(program) === own.folder) needed.push(...own.files);
    else needed.push(...installationFiles(program), ...(interpreter ? scriptFiles(program, places) : []));
    if (interpreter) await locate(interpreter, depth + 1);
    return program;
  }

  async function launch(
    command: string[],
    place: { home: string; cwd: string; network: boolean },
    grants: Grant[],
    env: Record<string, string>,
  ): Promise<Launch> {
    const certificates = variablesLike(certificateVariables);
    // What is granted for writing stays writable, although the program's own files may lie inside it.
    const reads = [...needed, ...Object.values(certificates)].filter(
      (file) => !grants.some((grant) => isInside(file, grant.path)),
    );
    const visible = [...reads.map((file) => ({ path: file, writable: false })), ...grants];
    const privateTemporary = process.platform === "darwin" ? join(place.home, "tmp") : "/tmp";
    return {
      wrapper: confined ? await confine({ ...place, visible, hidden: setting.dataFolder }) : [],
      command,
      cwd: place.cwd,
      env: {
        ...variablesLike(basicVariables),
        ...certificates,
        ...((place.network || !confined) && variablesLike(proxyVariables)),
        ...(confined ? { HOME: place.home, TMPDIR: privateTemporary } : variablesLike(sessionVariables)),
        ...env,
        PATH: [...new Set(path)].join(":"),
      },
    };
  }

  const runInstaller: RunInstaller = async ({ command: [name = "", ...args], folder, reads, env }) => {
    setting.onInstalling(true);
    await mkdir(join(folder, "tmp"), { recursive: true });
    const grants = reads.map((file) => ({ path: file, writable: false }));
    const step = await launch([await locate(name), ...args], { home: folder, cwd: folder, network: true }, grants, env);
    await runToEnd(step, wanted?.packages.join(" ") ?? name, setting);
  };

  let program: string;
  if (wanted) {
    const runtime = await locate(wanted.installer === "npm" ? "node" : "uv");
    const local = !preset && cwd !== home && findLocalPackage(wanted, cwd);
    const installed = local ? { program: local, folder: local } : await installPackage(wanted, runtime, runInstaller);
    setting.onInstalling(false);
    needed.push(installed.folder);
    program = await locate(installed.program);
  } else program = await locate(transport.command);

  const args = [...(wanted?.args ?? transport.args)];
  if (preset?.id === "filesystem") {
    if (folders.length === 0)
      throw new ServerProblem("No folder is granted.", "Grant a folder, and this server starts.");
    args.push(...folders.map((grant) => grant.path));
  }
  const defaults =
    confined || preset ? knownServerDefaults([transport.command, ...transport.args], { home, path, confined }) : {};
  const env = { ...defaults, ...transport.env };

  if (confined) {
    // A wrapper in shell may start either interpreter.
    if (/^(ba|z|da)?sh$/.test(basename(interpreterOf(program) ?? program)) && dirname(program) !== own.folder) {
      for (const name of ["node", "python3"]) await locate(name).catch(() => {});
    }
    const projects = args.filter(
      (_, index) =>
        /^--(directory|project|prefix)$/.test(args[index - 1] ?? "") || (index === 0 && launcher === "node"),
    );
    needed.push(
      ...[...projects, ...(transport.cwd ? [cwd] : [])]
        .map((folder) => resolve(cwd, folder))
        .filter((folder) => isProject(folder, places)),
    );
    needed.push(...splitPath(env.NODE_PATH), ...splitPath(env.PYTHONPATH));
    if (defaults.PLAYWRIGHT_MCP_EXECUTABLE_PATH)
      needed.push(...installationFiles(defaults.PLAYWRIGHT_MCP_EXECUTABLE_PATH));
    for (const named of namedPaths(args, transport.env, cwd)) {
      if (kindOf(named) === "file" && scriptName.test(named)) needed.push(...scriptFiles(named, places));
      else if (kindOf(named) === "file" && fromTerminal) needed.push(named);
      else if (![...needed, home, ...folders.map((grant) => grant.path)].some((seen) => isInside(named, seen))) {
        setting.warn(`Its settings name ${named}, which it cannot see. Grant it that folder if it needs it.`);
      }
    }
  }
  return launch([program, ...args], { home, cwd, network }, folders, env);
}

async function searchPath(transport: Stdio, launcher: string, setting: LaunchSetting): Promise<string[]> {
  // `/home/me/.nvm/.../bin/npx` goes with the Node beside it.
  const first = [
    ...(isAbsolute(transport.command) ? [dirname(transport.command)] : []),
    ...splitPath(transport.env.PATH),
  ];
  const inherited = splitPath(process.env.PATH);
  const isKnown = [...first, ...inherited].some((folder) =>
    isProgram(join(folder, launcher.includes("/") ? "node" : launcher)),
  );
  const login = setting.fromTerminal && isKnown ? [] : await setting.loginPath();
  return [
    ...new Set([
      ...first,
      ...(setting.fromTerminal ? [...inherited, ...login] : [...login, ...inherited]),
      "/usr/bin",
      "/bin",
    ]),
  ];
}

/** The existing files and folders that arguments and variables name, also as `--flag=path` or inside a line of shell. */
function namedPaths(args: string[], env: Record<string, string>, cwd: string): string[] {
  const words = (value: string): string[] => [value, ...value.replaceAll("file://", "").split(/[\s="';]+/)];
  const { PATH: _, ...variables } = env;
  const named = [
    ...args.flatMap(words).filter((word) => /[./]/.test(word)),
    ...Object.values(variables).flatMap(words).filter(isAbsolute),
  ];
  return [...new Set(named.map((word) => resolve(cwd, word)))].filter(kindOf);
}

function missingProgram(name: string, path: string | undefined, searched: string[]): ServerProblem {
  if (path && kindOf(path) === "file")
    return new ServerProblem(`${path} is not executable.`, "Make it so with chmod +x, or put its interpreter first.");
  return new ServerProblem(
    path
      ? `There is no program at ${path}.`
      : `"${name}" was not found. Deskhand looked in: ${[...new Set(searched)].join(", ")}.`,
    `Install ${name === "uv" ? "uv, which provides uvx" : basename(name)}, or give its full path as the command.`,
  );
}

async function runToEnd(launch: Launch, name: string, { signal, log }: LaunchSetting): Promise<void> {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(600_000)]);
  limit.throwIfAborted();
  const { child, ended, stop } = spawnTethered(launch);
  child.stdin.end();
  let complaint: string | undefined;
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, maxLogLineBytes, (line) => {
      log(line);
      if (/error|×/i.test(line) && !/^npm error (code|syscall|errno)/.test(line)) complaint ??= line;
    });
  }
  limit.addEventListener("abort", stop);
  const ending = await ended;
  limit.removeEventListener("abort", stop);
  if (ending === "code 0") return;
  throw new ServerProblem(
    `${name} could not be installed: ${limit.aborted ? "it took over 10 minutes" : (complaint ?? `the installer ended with ${ending}`)}`,
    "Check the package's name and the network, which is needed this once. The log has the details.",
  );
}
