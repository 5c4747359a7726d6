import type { PathRules } from "../grants/pathRules.ts";

/** For each path that a move or a deletion takes from its place. */
export function assertRemovable(rules: PathRules, real: string): void {
  rules.assertWritable(real);
  if (rules.roots.includes(real)) throw new Error(`"${rules.show(real)}" is a granted folder. Name something in it.`);
}
