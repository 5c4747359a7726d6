import { basename, isAbsolute, resolve } from "node:path";
import { splitPath } from "./findProgram.ts";
import { isInside, kindOf } from "./paths.ts";
import type { Stdio } from "./prepareLaunch.ts";
import { isProject, scriptFiles, scriptName } from "./programFiles.ts";

type Place = { cwd: string; home: string; places: string[]; fromTerminal: boolean };

/**
 * Sorts the paths in a server's settings into those that it needs in order to start, and the rest. An entry that may
 * have been imported gets its code only, so that it cannot grant itself the user's files by naming them.
 */
export function namedFiles(
  { command, args, env, cwd: givenCwd }: Stdio,
  { cwd, home, places, fromTerminal }: Place,
): { needed: string[]; others: string[] } {
  const words = (value: string): string[] => [value, ...value.replaceAll("file://", "").split(/[\s="';]+/)];
  const { PATH: _, ...variables } = env;
  const named = [
    ...args.flatMap(words).filter((word) => /[./]/.test(word)),
    ...Object.values(variables).flatMap(words).filter(isAbsolute),
  ];
  // A server can put links to anywhere in its own folder, so nothing there counts.
  const paths = [...new Set(named.map((word) => resolve(cwd, word)))].filter(
    (path) => kindOf(path) && !isInside(path, home),
  );
  const files = paths.filter((path) => kindOf(path) === "file");
  const projects = args
    .filter((_word, index) =>
      index === 0 ? basename(command) === "node" : /^--(directory|project|prefix)$/.test(args[index - 1] ?? ""),
    )
    .concat(givenCwd ? [cwd] : [])
    .map((folder) => resolve(cwd, folder));
  const needed = [
    ...projects.filter((folder) => isProject(folder, places)),
    ...files.filter((file) => scriptName.test(file)).flatMap((script) => scriptFiles(script, places)),
    ...(fromTerminal ? [...files, ...splitPath(env.NODE_PATH), ...splitPath(env.PYTHONPATH)] : []),
  ];
  return { needed, others: paths.filter((path) => !needed.some((seen) => isInside(path, seen))) };
}
