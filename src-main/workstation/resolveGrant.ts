import { realpathSync, statSync } from "node:fs";
import { messageOf } from "../protocol/errors.ts";
import type { Grant } from "../protocol/permissions.ts";

/** Gives a grant its real path. Throws unless that is a folder. */
export function resolveGrant({ path, writable }: Grant): Grant {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error("there is no such folder.");
    return { path: realpathSync.native(path), writable };
  } catch (error) {
    throw new Error(`Cannot grant ${path}: ${messageOf(error)}`);
  }
}
