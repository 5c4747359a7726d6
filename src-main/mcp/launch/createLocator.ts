import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { ServerProblem } from "../ServerProblem.ts";
import { bundledNode } from "./bundledNode.ts";
import { findProgram, isProgram, splitPath } from "./findProgram.ts";
import { kindOf } from "./paths.ts";
import type { LaunchSetting, Stdio } from "./prepareLaunch.ts";
import { installationFiles, interpreterOf, scriptFiles } from "./programFiles.ts";

export type Locator = {
  /** Finds a program, adds what it needs to `needed`, and makes `path` lead to the same one. */
  locate(name: string): Promise<string>;
  path: string[];
  needed: string[];
  /** Variables that the located programs need when their home is not the user's. */
  variables: Record<string, string>;
};

type Search = { launcher: string; cwd: string; places: string[]; preferOwnNode: boolean };

/** The app's own Node is the last resort, unless it is preferred. */
export async function createLocator(transport: Stdio, search: Search, setting: LaunchSetting): Promise<Locator> {
  const own = await bundledNode();
  const searched = await searchPath(transport, search.launcher, setting);
  const path = search.preferOwnNode ? [own.folder, ...searched] : [...searched, own.folder];
  const needed: string[] = [];
  const variables: Record<string, string> = {};

  async function locate(name: string, depth: number): Promise<string> {
    // Named directly, the app's runtime would open a window.
    if (name === process.execPath) return locate(join(own.folder, "node"), depth);
    const isPath = name.includes("/");
    const program = isPath ? resolve(search.cwd, name) : await findProgram(name, path);
    if (!program || !isProgram(program)) throw missingProgram(name, program, searched);
    if (!isPath && !path.includes(dirname(program))) path.unshift(dirname(program));
    if (dirname(program) === own.folder) {
      needed.push(...own.files);
      return program;
    }
    needed.push(...installationFiles(program));
    if (basename(program).startsWith("python")) {
      // Where `pip install --user` puts packages.
      variables.PYTHONUSERBASE = join(homedir(), ".local");
      needed.push(join(variables.PYTHONUSERBASE, "lib"));
    }
    const interpreter = depth < 3 && interpreterOf(program);
    if (interpreter) {
      needed.push(...scriptFiles(program, search.places));
      await locate(interpreter, depth + 1);
    }
    return program;
  }

  return { locate: (name) => locate(name, 0), path, needed, variables };
}

async function searchPath({ command, env }: Stdio, launcher: string, setting: LaunchSetting): Promise<string[]> {
  // `/home/me/.nvm/.../bin/npx` goes with the Node beside it.
  const first = [...(isAbsolute(command) ? [dirname(command)] : []), ...splitPath(env.PATH)];
  const inherited = splitPath(process.env.PATH);
  const wanted = launcher.includes("/") ? "node" : launcher;
  const isKnown = [...first, ...inherited].some((folder) => isProgram(join(folder, wanted)));
  const login = setting.fromTerminal && isKnown ? [] : await setting.loginPath();
  const usual = setting.fromTerminal ? [...inherited, ...login] : [...login, ...inherited];
  return [...new Set([...first, ...usual, "/usr/bin", "/bin"])];
}

function missingProgram(name: string, path: string | undefined, searched: string[]): ServerProblem {
  if (path && kindOf(path) === "file") {
    return new ServerProblem(`${path} is not executable.`, "Make it so with chmod +x, or put its interpreter first.");
  }
  return new ServerProblem(
    path ? `There is no program at ${path}.` : `"${name}" was not found. Deskhand looked in: ${searched.join(", ")}.`,
    `Install ${name === "uv" ? "uv, which provides uvx" : basename(name)}, or give its full path as the command.`,
  );
}
