import { existsSync, realpathSync } from "node:fs";
import type { Grant } from "../../protocol/permissions.ts";
import type { Problem } from "../../protocol/servers.ts";
import { bubblewrapArguments } from "./bubblewrapArguments.ts";
import { findProgram, splitPath } from "./findProgram.ts";
import { outputOf } from "./outputOf.ts";
import { isInside, linksOn } from "./paths.ts";
import { seatbeltProfile } from "./seatbeltProfile.ts";

export type Policy = {
  /** All that can be seen. Of nested ones the innermost decides; those that do not exist are passed over. */
  visible: Grant[];
  /** Out of reach, even inside a visible folder, except for `home`. */
  hidden: string;
  /** The server's own folder. */
  home: string;
  cwd: string;
  network: boolean;
};

/** A policy on real paths, outermost first, with the links that lead to them. */
export type RealPolicy = Policy & { links: Map<string, string> };

const systemPaths: Record<string, string[]> = {
  linux: [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/etc/resolv.conf",
    "/opt",
    "/nix/store",
    "/home/linuxbrew",
    "/var/cache/fontconfig",
  ],
  darwin: [
    "/usr",
    "/bin",
    "/sbin",
    "/etc",
    "/opt",
    "/nix/store",
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot",
    "/Library",
    "/Applications",
    "/private/var/db",
    "/private/var/select",
    "/private/var/run/resolv.conf",
  ],
};

/** The words that go before a command in order to confine it. */
export async function confine(policy: Policy): Promise<string[]> {
  const system = (systemPaths[process.platform] ?? []).map((path) => ({ path, writable: false }));
  const present = [...system, ...policy.visible].filter(({ path }) => existsSync(path));
  const hidden = existsSync(policy.hidden) ? realpathSync(policy.hidden) : policy.hidden;
  const visible: Grant[] = [];
  const outermostFirst = present
    .map(({ path, writable }) => ({ path: realpathSync(path), writable }))
    .sort((a, b) => a.path.length - b.path.length);
  for (const { path, writable } of outermostFirst) {
    const inherited = visible.findLast((outer) => isInside(path, outer.path))?.writable;
    if (inherited !== writable && !isInside(path, hidden)) visible.push({ path, writable });
  }
  const links = [policy.home, policy.cwd, ...present.map(({ path }) => path)].flatMap(linksOn);
  const real: RealPolicy = {
    visible,
    hidden,
    home: realpathSync(policy.home),
    cwd: realpathSync(policy.cwd),
    network: policy.network,
    links: new Map(links.map(({ link, target }) => [link, target])),
  };
  if (process.platform === "darwin") return ["/usr/bin/sandbox-exec", "-p", seatbeltProfile(real)];
  return [(await findBubblewrap()) ?? "bwrap", ...bubblewrapArguments(real), "--"];
}

function findBubblewrap(): Promise<string | undefined> {
  return findProgram("bwrap", [...splitPath(process.env.PATH), "/usr/bin"]);
}

/** Tries to confine a command, and says what stands in the way. */
export async function confinementProblem(): Promise<Problem | undefined> {
  const otherwise = "Or choose to run the server unconfined, with all your rights.";
  const linux = process.platform === "linux";
  const bubblewrap = linux ? await findBubblewrap() : undefined;
  if (linux && !bubblewrap) {
    return {
      cause: "Servers cannot be confined, because bubblewrap is not installed.",
      remedy: `Install it (on Debian and Ubuntu: sudo apt install bubblewrap). ${otherwise}`,
    };
  }
  const trial = bubblewrap
    ? [bubblewrap, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    : ["/usr/bin/sandbox-exec", "-p", "(version 1) (allow default)"];
  const { ok, errors } = await outputOf([...trial, "/bin/sh", "-c", ":"]);
  if (ok) return undefined;
  const mend = linux
    ? "Let bubblewrap make user namespaces: on Ubuntu 24.04 and later by installing the .deb, or the AppArmor profile in docs/mcp.md, elsewhere with the sysctl user.max_user_namespaces."
    : "Start Deskhand outside any other sandbox.";
  return { cause: `The system refuses to confine servers: ${errors}`, remedy: `${mend} ${otherwise}` };
}
