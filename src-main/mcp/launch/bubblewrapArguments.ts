import type { RealPolicy } from "./confine.ts";
import { isInside } from "./paths.ts";

/** Builds an empty root and mounts into it only what the policy shows. */
export function bubblewrapArguments({ visible, hidden, home, cwd, network, links }: RealPolicy): string[] {
  const isVisible = (path: string): boolean => visible.some((grant) => isInside(path, grant.path));
  // /tmp is private and writable. The folders made in it to hold mounts are not, or a write there would seem to work.
  const holders = [...visible.map(({ path }) => path), hidden, home, cwd].flatMap(
    (path) => /^\/tmp\/[^/]+(?=\/)/.exec(path) ?? [],
  );
  const scaffolds = [...new Set(holders)].filter((path) => !isVisible(path));
  const masks = isVisible(hidden) ? [hidden] : [];
  const bind = ({ path, writable }: RealPolicy["visible"][number]): string[] => [
    writable ? "--bind" : "--ro-bind",
    path,
    path,
  ];
  return [
    ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"],
    network ? ["--share-net"] : [],
    ["/tmp", ...scaffolds].flatMap((path) => ["--tmpfs", path]),
    ["--dir", cwd],
    [...links].flatMap(([link, target]) => ["--symlink", target, link]),
    visible.flatMap(bind),
    masks.flatMap((path) => ["--tmpfs", path]),
    bind({ path: home, writable: true }),
    ["--proc", "/proc", "--dev", "/dev"],
    [...masks, ...scaffolds, ...(isVisible("/") ? [] : ["/"])].flatMap((path) => ["--remount-ro", path]),
    ["--chdir", cwd],
  ].flat();
}
