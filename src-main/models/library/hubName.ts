/** `hf:OWNER/REPOSITORY`, then nothing, `:QUANTISATION` or `/FILE.gguf`. */
export type HubName = { repository: string; quantisation?: string; file?: string };

const segment = String.raw`\w[\w.+-]*`;
const hubName = new RegExp(
  String.raw`^hf:(?<repository>${segment}/${segment})(?::(?<quantisation>${segment})|/(?<file>(?:${segment}/)*${segment}\.gguf))?$`,
  "i",
);
const part = /-(\d{5})-of-(\d{5})\.gguf$/i;

export function parseHubName(uri: string): HubName {
  const { repository, quantisation, file } = hubName.exec(uri.trim())?.groups ?? {};
  if (!repository) {
    throw new Error(
      `"${uri}" is not a model name. Write hf:OWNER/REPOSITORY, optionally followed by :Q4_K_M or by /FILE.gguf.`,
    );
  }
  return { repository, quantisation, file };
}

/** Whether llama.cpp can be pointed at this file: neither an image encoder nor a later part of a split model. */
export function isModelFile(path: string): boolean {
  return /\.gguf$/i.test(path) && !/mmproj[^/]*$/i.test(path) && Number(part.exec(path)?.[1] ?? 1) === 1;
}

/** All the files of the model that starts at `path`. */
export function partsOf(path: string): string[] {
  const count = part.exec(path)?.[2];
  if (!count) return [path];
  return Array.from({ length: Number(count) }, (_, index) =>
    path.replace(part, `-${String(index + 1).padStart(5, "0")}-of-${count}.gguf`),
  );
}

/** The one of a repository's files that the name means. Of several, the plainest. */
export function pickModelFile({ file, quantisation = "Q4_K_M" }: HubName, paths: string[]): string | undefined {
  const fits = (path: string): boolean =>
    file ? path === file : `-${path.replace(part, ".gguf")}`.replaceAll(/[./]/g, "-").toLowerCase().endsWith(ending);
  const ending = `-${quantisation.replaceAll(".", "-").toLowerCase()}-gguf`;
  return paths.filter((path) => isModelFile(path) && fits(path)).sort((a, b) => a.length - b.length)[0];
}
