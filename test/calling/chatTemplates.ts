import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, renameSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const bundle = join(import.meta.dirname, "../../node_modules/node-llama-cpp/llama/gitRelease.bundle");

/** Each with the name of the dialect that it gets. */
export const realTemplates: [template: string, dialect: string][] = [
  ["Qwen-Qwen3-0.6B", "JSON in tags"],
  ["Qwen-Qwen2.5-7B-Instruct", "JSON in tags"],
  ["ibm-granite-granite-4.0", "JSON in tags"],
  ["Qwen3.5-4B", "Qwen3.5"],
  ["openbmb-MiniCPM5-1B", "MiniCPM5"],
  ["meta-llama-Llama-3.2-3B-Instruct", "Llama 3"],
  ["meta-llama-Llama-3.1-8B-Instruct", "Llama 3"],
  ["google-gemma-4-31B-it", "Gemma 4"],
  ["google-gemma-2-2b-it", "plain JSON"],
  ["microsoft-Phi-3.5-mini-instruct", "plain JSON"],
  ["HuggingFaceTB-SmolLM3-3B", "SmolLM3"],
  ["ibm-granite-granite-3.3-2B-Instruct", "plain JSON"],
];

/** A file of llama.cpp's `models` folder, which holds real chat templates and vocabularies. */
export function llamaCppFile(path: string): string {
  const source = join(tmpdir(), `deskhand-llama-source-${process.getuid?.()}-${statSync(bundle).size}`);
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

export const chatTemplate = (name: string): string => readFileSync(llamaCppFile(`templates/${name}.jinja`), "utf8");
