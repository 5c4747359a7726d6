import { text } from "node:stream/consumers";
import { spawnTethered } from "./spawnTethered.ts";

/** Runs a short command of the user's or the system's, for ten seconds at most. */
export async function outputOf(command: string[]): Promise<{ ok: boolean; output: string; errors: string }> {
  const env = process.env as Record<string, string>;
  const { child, ended, stop } = spawnTethered({ wrapper: [], command, env, cwd: "/" });
  child.stdin.end();
  const timer = setTimeout(stop, 10_000);
  const read = (stream: NodeJS.ReadableStream): Promise<string> => text(stream).catch(() => "");
  const [output, errors, ending] = await Promise.all([read(child.stdout), read(child.stderr), ended]);
  clearTimeout(timer);
  return { ok: ending === "code 0", output, errors: errors.trim() };
}
