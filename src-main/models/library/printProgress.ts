import type { OnProgress } from "./downloadFiles.ts";
import { formatBytes } from "./formatBytes.ts";

/** Shows a download on standard error: one line that updates in a terminal, a line for each tenth in a log. */
export function printProgress(title: string): OnProgress {
  const { stderr } = process;
  let shown = "";
  return ({ state, receivedBytes, totalBytes }) => {
    const step = stderr.isTTY ? 1 : 10;
    const percent = Math.floor(((receivedBytes / totalBytes) * 100) / step) * step;
    const isVerifying = state === "verifying";
    const line = `${title}: ${isVerifying ? "verifying its checksum" : `${percent}% of ${formatBytes(totalBytes)}`}`;
    if (line !== shown) stderr.write(stderr.isTTY ? `\r\x1b[K${line}${isVerifying ? "\n" : ""}` : `${line}\n`);
    shown = line;
  };
}
