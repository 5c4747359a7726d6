import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Plan } from "../../src-main/agent/tool.ts";
import { fileTools } from "../../src-main/tools/files/fileTools.ts";
import { createAccess } from "../../src-main/tools/grants/createAccess.ts";
import { openJournal } from "../../src-main/tools/undo/openJournal.ts";

export const runContext = { signal: new AbortController().signal, onProgress() {} };

export function scratchFolder(parent = tmpdir()) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(parent, "deskhand-files-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Real files and tools. All paths start at the folder `work`; a grant maps to whether it is writable. */
export function openDesk(
  files: Record<string, string | Buffer> = {},
  granted: Record<string, boolean> = { ".": true },
  data = "../data",
) {
  const work = join(scratchFolder(), "work");
  const at = (path: string) => (path.startsWith("/") ? path : join(work, path));
  fs.mkdirSync(work);
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  }
  const grants = Object.entries(granted).map(([path, writable]) => ({ path: at(path), writable }));
  const access = createAccess({ grants, dataFolder: at(data) });
  const journal = openJournal(at(data));
  const tools = fileTools({ access, journal });
  const plan = (name: string, input: Record<string, unknown>) =>
    tools.find((tool) => tool.name === name)?.plan(input) as Promise<Plan>;
  return {
    at,
    access,
    journal,
    plan,
    read: (path: string) => fs.readFileSync(at(path), "utf8"),
    has: (path: string) => fs.existsSync(at(path)),
    async call(name: string, input: Record<string, unknown>, turn = "turn") {
      const planned = await plan(name, input);
      await planned.saveForUndo?.(turn);
      const { text, failed } = await planned.run(runContext);
      if (failed) throw new Error(text);
      return text;
    },
    /** Every name, mode and byte. */
    snapshot: (folder = ".") => snapshot(at(folder)),
  };
}

function snapshot(path: string): unknown {
  const stats = fs.lstatSync(path);
  if (stats.isSymbolicLink()) return `-> ${fs.readlinkSync(path)}`;
  if (!stats.isDirectory()) return [stats.mode, stats.isFile() && fs.readFileSync(path, "latin1")];
  return [stats.mode, Object.fromEntries(fs.readdirSync(path).map((name) => [name, snapshot(join(path, name))]))];
}
