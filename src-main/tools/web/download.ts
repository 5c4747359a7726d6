import { messageOf } from "../../protocol/errors.ts";

export type Download = { status: number; headers: Headers; bytes: Uint8Array };

const maxMegabytes = 20;
const seconds = 30;

/** One GET, bounded in size and time. A redirect is returned, never followed; only a success has its body read. */
export async function download(url: URL, signal: AbortSignal, headers: Record<string, string> = {}): Promise<Download> {
  const timeout = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, {
      headers: { "user-agent": "Deskhand", ...headers },
      redirect: "manual",
      signal: AbortSignal.any([signal, timeout]),
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      if (!response.ok) break;
      size += chunk.length;
      if (Math.max(size, Number(response.headers.get("content-length"))) > maxMegabytes * 1e6) {
        throw new Error(`the reply is larger than the limit of ${maxMegabytes} MB`);
      }
      chunks.push(chunk);
    }
    return { status: response.status, headers: response.headers, bytes: Buffer.concat(chunks) };
  } catch (error) {
    signal.throwIfAborted();
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const reason = timeout.aborted ? `no complete answer within ${seconds} seconds` : messageOf(cause) || cause.code;
    throw new Error(`Could not fetch from ${url.host}: ${reason}.`);
  }
}
