import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes the `deskhand` command as bin/deskhand beside the staged app. `executable` is relative to `resources`. */
export function writeCommand(resources: string, executable: string): void {
  const script = `#!/bin/sh
resources=$(dirname "$(dirname "$(readlink -f "$0")")")
export NODE_USE_SYSTEM_CA=1
ELECTRON_RUN_AS_NODE=1 exec "$resources/${executable}" "$resources/app/out/main/cli.js" "$@"
`;
  mkdirSync(join(resources, "bin"));
  writeFileSync(join(resources, "bin/deskhand"), script, { mode: 0o755 });
}
