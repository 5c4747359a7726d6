import { accessSync, constants } from "node:fs";
import { userInfo } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { outputOf } from "./outputOf.ts";
import { kindOf } from "./paths.ts";

export function splitPath(path: string | undefined): string[] {
  return (path ?? "").split(":").filter(isAbsolute);
}

/** An app that is started from a dock or a menu does not have the PATH of the user's terminal. */
export async function loginPath(): Promise<string[]> {
  const shell = process.env.SHELL || userInfo().shell || "/bin/sh";
  const { output } = await outputOf([shell, "-ilc", "echo; echo deskhand-path; /usr/bin/env"]);
  return splitPath(/^deskhand-path$[\s\S]*?^PATH=(.*)$/m.exec(output)?.[1]);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return kindOf(path) === "file";
  } catch {
    return false;
  }
}

const whereIsInterpreter = [
  ["node", "-p", "process.execPath"],
  ["python3", "-c", "import sys; print(sys.executable)"],
] as const;

/** Looks through the shims of pyenv, asdf, mise and Volta, which need the home folder, to the programs behind them. */
export async function findProgram(name: string, folders: string[]): Promise<string | undefined> {
  for (const folder of folders.filter((candidate) => isProgram(join(candidate, name)))) {
    if (!/\/(shims|\.volta\/bin)\/?$/.test(folder)) return join(folder, name);
    for (const [interpreter, ...question] of whereIsInterpreter) {
      if (!isProgram(join(folder, interpreter))) continue;
      const { ok, output } = await outputOf([join(folder, interpreter), ...question]);
      const real = join(dirname(output.trim()), name);
      if (ok && isProgram(real)) return real;
    }
    return join(folder, name);
  }
  return undefined;
}
