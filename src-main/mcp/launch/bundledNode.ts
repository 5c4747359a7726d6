import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { cacheFolder } from "../../platform/folders.ts";
import { isProgram } from "./findProgram.ts";
import { installationFiles } from "./programFiles.ts";
import { shellWord } from "./spawnTethered.ts";

/** A folder for the PATH whose `node` and `npm` run on the app's own runtime, and the files that they need. */
export async function bundledNode(): Promise<{ folder: string; files: string[] }> {
  const npm = dirname(createRequire(import.meta.url).resolve("npm/package.json"));
  // Without `defaultApp`, commander and yargs take Electron for a packaged app and misread the arguments.
  const node = `ELECTRON_RUN_AS_NODE=1 exec ${shellWord(process.execPath)} --import 'data:text/javascript,process.defaultApp=true'`;
  const commands = { node, npm: `${node} ${shellWord(join(npm, "bin", "npm-cli.js"))}` };
  const folder = join(
    cacheFolder(),
    "servers",
    `node-${createHash("sha256").update(commands.npm).digest("hex").slice(0, 16)}`,
  );
  await mkdir(folder, { recursive: true });
  for (const [name, command] of Object.entries(commands)) {
    const path = join(folder, name);
    if (!isProgram(path)) await writeFileAtomic(path, `#!/bin/sh\n${command} "$@"\n`, { mode: 0o755 });
  }
  return { folder, files: [folder, npm, ...installationFiles(process.execPath)] };
}
