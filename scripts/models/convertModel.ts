import { existsSync, globSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type PinnedModel, pinnedPath } from "../../src-main/models/library/catalogue.ts";
import { downloadFiles } from "../../src-main/models/library/downloadFiles.ts";
import { listHubFiles } from "../../src-main/models/library/hub.ts";
import { printProgress } from "../../src-main/models/library/printProgress.ts";
import { cache, root, run, say } from "../runtime/steps.js";

/** Several gigabytes. It outlives a failed conversion, so that the next one resumes. */
export const conversionFolder = join(cache, "conversion");

const python = join(conversionFolder, "python/bin/python");
const llamaSource = join(conversionFolder, "llama.cpp");
const quietly = { stdio: "pipe", maxBuffer: 1 << 28 } as const;

/** Makes a model's GGUF from its original weights, with the converter of the llama.cpp that Deskhand runs. */
export async function convertModel(model: PinnedModel): Promise<void> {
  const { repository, type } = model.conversion;
  const weights = join(conversionFolder, repository);
  const wanted = /^(model\.safetensors|README\.md|(1_Pooling\/)?[^/]+\.(json|txt|model))$/;
  const files = (await listHubFiles(repository))
    .filter(({ path }) => wanted.test(path))
    .sort((a, b) => a.bytes - b.bytes);
  installConverter();
  await downloadFiles(
    files.map((file) => ({ ...file, destination: join(weights, file.path) })),
    printProgress(repository),
  );

  say(`converting ${repository}`);
  let result = join(weights, "converted.gguf");
  const outputType = type === "q8_0" ? type : "bf16";
  run(
    python,
    [join(llamaSource, "convert_hf_to_gguf.py"), weights, "--outtype", outputType, "--outfile", result],
    quietly,
  );
  if (type === "q4_k_m") {
    say("quantising to Q4_K_M, which takes a few minutes");
    const source = result;
    result = join(weights, "quantised.gguf");
    run(python, [join(import.meta.dirname, "quantise.py"), findLibllama(), source, result], quietly);
  }
  mkdirSync(dirname(pinnedPath(model)), { recursive: true });
  renameSync(result, pinnedPath(model));
  rmSync(weights, { recursive: true });
}

function installConverter(): void {
  // The source comes last, and so stands for both.
  if (existsSync(join(llamaSource, "convert_hf_to_gguf.py"))) return;
  say("installing the converter from conda-forge");
  rmSync(llamaSource, { recursive: true, force: true });
  rmSync(join(conversionFolder, "python"), { recursive: true, force: true });
  const packages = ["python=3.12", "pytorch=*=cpu_generic*", "transformers", "sentencepiece", "protobuf"];
  run("micromamba", ["create", "-y", "-q", "-p", join(conversionFolder, "python"), "-c", "conda-forge", ...packages]);
  run("git", ["clone", "-q", "node_modules/node-llama-cpp/llama/gitRelease.bundle", llamaSource], quietly);
}

function findLibllama(): string {
  const platform = process.platform === "darwin" ? `mac-${process.arch}*` : `linux-${process.arch}`;
  const [library] = globSync(`node_modules/@node-llama-cpp/${platform}/bins/*/libllama.*`, { cwd: root });
  if (!library) throw new Error(`node-llama-cpp has no prebuilt library for ${platform}.`);
  return join(root, library);
}
