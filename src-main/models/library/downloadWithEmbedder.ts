import { embeddingModel } from "./catalogue.ts";
import type { OnProgress } from "./downloadFiles.ts";
import { downloadModel, findDownloaded } from "./downloadModel.ts";

/** Downloads a model that the user asked for. The embedding model comes along, so that it never needs a download of its own. */
export async function downloadWithEmbedder(uri: string, onProgress: OnProgress, signal?: AbortSignal): Promise<string> {
  const downloaded = findDownloaded(uri);
  if (downloaded) return downloaded;
  let modelBytes = 0;
  const path = await downloadModel(
    uri,
    (progress) => {
      modelBytes = progress.totalBytes;
      onProgress(progress);
    },
    signal,
  );
  const continued: OnProgress = ({ state, receivedBytes, totalBytes }) =>
    onProgress({ state, receivedBytes: modelBytes + receivedBytes, totalBytes: modelBytes + totalBytes });
  // Tools are still found by their words without it, and `deskhand doctor` says when it is missing.
  await downloadModel(embeddingModel.uri, continued, signal).catch(() => undefined);
  return path;
}
