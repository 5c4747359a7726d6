import { z } from "zod";
import { messageOf } from "../../protocol/errors.ts";

/** `sha256` is known for large files, which include all weights. */
export type HubFile = { path: string; url: string; bytes: number; sha256?: string };

const treeSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().default(0),
    lfs: z.object({ oid: z.string().regex(/^[0-9a-f]{64}$/) }).nullish(),
  }),
);

/** Asks Hugging Face, or the mirror in HF_ENDPOINT. A refusal is thrown, in words fit to show. */
export async function askHub(url: string, signal?: AbortSignal, range?: string): Promise<Response> {
  const token = process.env.HF_TOKEN;
  const headers = { ...(token && { authorization: `Bearer ${token}` }), ...(range && { range }) };
  const { host } = new URL(url);
  const response = await fetch(url, { headers, signal }).catch((error: Error) => {
    signal?.throwIfAborted();
    throw new Error(`Could not reach ${host} (${messageOf(error.cause ?? error)}). Check the network and try again.`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const hint = response.status < 405 ? "Check the name; a private or gated model needs HF_TOKEN." : "Try again later.";
  throw new Error(`${host} answered ${response.status} for ${new URL(url).pathname}. ${hint}`);
}

/** The files of a repository's main branch. Paths that could lead out of a folder are left out. */
export async function listHubFiles(repository: string, signal?: AbortSignal): Promise<HubFile[]> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const response = await askHub(`${hub}/api/models/${repository}/tree/main?recursive=true`, signal);
  const tree = treeSchema.safeParse(await response.json().catch(() => undefined));
  if (!tree.success) throw new Error(`${hub} did not answer with a list of files. Does this network need a sign-in?`);
  return tree.data
    .filter(({ type, path }) => type === "file" && !path.split("/").includes(".."))
    .map(({ path, size, lfs }) => ({
      path,
      url: `${hub}/${repository}/resolve/main/${path.split("/").map(encodeURIComponent).join("/")}`,
      bytes: size,
      sha256: lfs?.oid,
    }));
}
