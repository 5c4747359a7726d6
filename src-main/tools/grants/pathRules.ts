import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { OutsideGrantsError } from "../../agent/tool.ts";
import type { Grant } from "../../protocol/permissions.ts";
import { neverWritable, neverWritablePart } from "./guardedNames.ts";
import { fold, isWithin, realPathOf, statIfPresent } from "./realPaths.ts";

/** The rules on real, absolute paths. Each `assert` throws words that the model can act on. */
export type PathRules = {
  roots: string[];
  /** What a spelled path names, before any link is followed. */
  absolute(path: string): string;
  /** The spelling that `absolute` turns back into this path. */
  show(real: string): string;
  isGranted(real: string): boolean;
  isPrivate(real: string): boolean;
  assertReadable(real: string, spelled?: string): Promise<void>;
  assertWritable(real: string): void;
};

export async function pathRules(given: Grant[], dataFolder: string): Promise<PathRules> {
  const home = homedir();
  const real = (path: string): Promise<string> => realPathOf(resolve(path)).catch(() => path);
  const data = fold(await real(dataFolder));
  // Start-up files are often links into a folder of dotfiles, where they have other names.
  const linkedStartUp = await Promise.all(neverWritable.map((name) => real(join(home, name))));
  const grants = await Promise.all(given.map(async (grant) => ({ ...grant, path: await real(grant.path) })));
  const roots = grants.map((grant) => grant.path);
  const first = roots[0] ?? home;
  const innermostFirst = grants.toSorted((a, b) => b.path.length - a.path.length || +a.writable - +b.writable);
  const grantOf = (path: string): Grant | undefined => innermostFirst.find((grant) => isWithin(grant.path, path));
  const isPrivate = (path: string): boolean => isWithin(data, fold(path));

  function show(path: string): string {
    if (isWithin(first, path)) {
      const inside = path.slice(first.length).replace(/^\//, "") || ".";
      return isWithin("~", inside) ? `./${inside}` : inside;
    }
    const whole = isWithin(home, path) ? join("~", relative(home, path)) : path;
    const beside = relative(first, path);
    return beside.startsWith("../..") || beside.length >= whole.length ? whole : beside;
  }

  function refuseIfPrivate(path: string): void {
    if (isPrivate(path)) throw new Error("That is Deskhand's own data folder, which no tool can reach.");
  }

  return {
    roots,
    show,
    isPrivate,
    isGranted: (path) => !!grantOf(path),
    absolute(path) {
      if (path.length > 1_024 || path.includes("\0") || !path.isWellFormed()) {
        throw new Error("That is not a path. Give a short name such as notes/plan.md.");
      }
      return isWithin("~", path) ? resolve(home, `.${path.slice(1)}`) : resolve(first, path);
    },
    async assertReadable(path, spelled = show(path)) {
      refuseIfPrivate(path);
      if (grantOf(path)) return;
      const stats = await statIfPresent(path).catch(() => undefined);
      throw new OutsideGrantsError(
        `${spelled} is outside the granted folders. Use a relative path ("." is the granted folder), or ask the user to grant it.`,
        stats?.isDirectory() ? path : dirname(path),
      );
    },
    assertWritable(path) {
      refuseIfPrivate(path);
      const guarded = neverWritablePart(path) ?? neverWritable[linkedStartUp.findIndex((at) => isWithin(at, path))];
      if (guarded) throw new Error(`${show(path)} cannot be changed: ${guarded} is never writable. Tell the user.`);
      if (!grantOf(path)?.writable) throw new Error(`${show(path)} is in a read-only folder. Tell the user.`);
    },
  };
}
