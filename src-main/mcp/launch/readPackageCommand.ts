import { basename } from "node:path";

/** An `npx` or `uvx` line, parted into what to install and what to run. */
export type PackageCommand = {
  installer: "npm" | "uv";
  packages: string[];
  /** Further options for the installer. */
  options: string[];
  /** Undefined for an npm package's default program. */
  program: string | undefined;
  args: string[];
};

const launchers = {
  npx: {
    installer: "npm",
    names: /^(-p|--package)$/,
    takesValue: /^--registry$/,
    ignored: /^(-y|--yes|-q|--quiet|--silent|--prefer-\w+)$/,
  },
  uvx: {
    installer: "uv",
    names: /^--from$/,
    takesValue: /^(-p|-w|-i|--(python|with|index|index-url|default-index|extra-index-url|prerelease))$/,
    ignored: /^(-q|--quiet|--isolated|--refresh|--no-cache)$/,
  },
} as const;

/** Undefined for any other command, a local package or an unknown option: those lines run as they are written. */
export function readPackageCommand(command: string, words: string[]): PackageCommand | undefined {
  const name = basename(command);
  if (name !== "npx" && name !== "uvx") return undefined;
  const { installer, names, takesValue, ignored } = launchers[name];
  const rest = [...words];
  const packages: string[] = [];
  const options: string[] = [];
  while (rest[0]?.startsWith("-")) {
    const [flag = "", inline] = (rest.shift() ?? "").split(/=(.*)/s);
    if (flag === "--") break;
    if (names.test(flag)) packages.push(inline ?? rest.shift() ?? "");
    else if (takesValue.test(flag)) options.push(flag, inline ?? rest.shift() ?? "");
    else if (!ignored.test(flag)) return undefined;
  }
  const [target, ...args] = rest;
  if (!target || [target, ...packages].some((spec) => /^([./]|file:)/.test(spec))) return undefined;
  if (packages.length) return { installer, packages, options, program: target, args };
  return {
    installer,
    packages: [target],
    options,
    program: installer === "uv" ? /^[\w.-]*/.exec(target)?.[0] : undefined,
    args,
  };
}
