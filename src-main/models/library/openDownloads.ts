import { messageOf } from "../../protocol/errors.ts";
import type { Download } from "../../protocol/models.ts";
import { downloadWithEmbedder } from "./downloadWithEmbedder.ts";
import { parseHubName } from "./hubName.ts";

export type Downloads = {
  list(): Download[];
  /** Returns at once. A download that is under way is not started twice. */
  start(uri: string): void;
  /** What has arrived is kept, and the next `start` continues from there. */
  cancel(uri: string): Promise<void>;
  close(): Promise<void>;
};

export function openDownloads(
  onChange: (download: Download) => void,
  onArrived: (path: string) => Promise<void>,
): Downloads {
  const downloads = new Map<string, Download>();
  const running = new Map<string, { stop: AbortController; ended: Promise<void> }>();

  async function run(uri: string, signal: AbortSignal): Promise<void> {
    let download: Download = { uri, state: "downloading", receivedBytes: 0, totalBytes: 0 };
    const update = (changes: Partial<Download>): void => {
      download = { ...download, ...changes };
      downloads.set(uri, download);
      onChange(download);
    };
    update({});
    const outcome: Partial<Download> = await downloadWithEmbedder(uri, update, signal)
      .then(onArrived)
      .then(
        () => ({ state: "done", receivedBytes: download.totalBytes }),
        (error) => (signal.aborted ? { state: "cancelled" } : { state: "failed", reason: messageOf(error) }),
      );
    running.delete(uri);
    update(outcome);
  }

  async function cancel(uri: string): Promise<void> {
    const download = running.get(uri);
    download?.stop.abort();
    await download?.ended;
  }

  return {
    list: () => [...downloads.values()],
    start(uri: string): void {
      parseHubName(uri);
      if (running.has(uri)) return;
      const stop = new AbortController();
      running.set(uri, { stop, ended: run(uri, stop.signal) });
    },
    cancel,
    async close(): Promise<void> {
      await Promise.all([...running.keys()].map(cancel));
    },
  };
}
