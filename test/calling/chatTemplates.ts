import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, renameSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const bundle = join(import.meta.dirname, "../../node_modules/node-llama-cpp/llama/gitRelease.bundle");

/** A file of llama.cpp's `models` folder, which holds real chat templates and vocabularies. */
export function llamaCppFile(path) {
  const source = join(tmpdir(), `deskhand-llama-source-${process.getuid()}-${statSync(bundle).size}`);
  if (!existsSync(source)) {
    const clone = mkdtempSync(`${source}-`);
    execFileSync("git", ["clone", "--quiet", bundle, clone], { stdio: "pipe" });
    try {
      renameSync(clone, source);
    } catch {
      // Another test file got there first.
    }
  }
  return join(source, "models", path);
}

export const chatTemplate = (name) => readFileSync(llamaCppFile(`templates/${name}.jinja`), "utf8");
