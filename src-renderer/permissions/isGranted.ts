import type { Grant } from "../../src-main/protocol/permissions.ts";

/** Only decides whether to offer a grant. What a tool may touch is decided on real paths, at the gate. */
export function isGranted(path: string, grants: Grant[]): boolean {
  return grants.some((grant) => `${path}/`.startsWith(grant.path.replace(/\/?$/, "/")));
}
