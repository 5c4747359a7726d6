import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";

/** Each saved state is NAME.state, written first, and NAME.json, which describes it. */
const descriptionSchema = z.object({
  /** Identifies the model file and every setting that the state depends on. */
  model: z.string(),
  /** A conversation's id, "shared" for a fixed prompt, or null for what an API client left. */
  owner: z.string().nullable(),
  tokens: z.array(z.number()),
  bytes: z.number(),
  checksum: z.number(),
});
export type StateDescription = z.infer<typeof descriptionSchema>;
export type SavedState = StateDescription & { name: string; usedAt: number };

async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** States whose description cannot be read are left out. */
export async function listStates(folder: string): Promise<SavedState[]> {
  const descriptions = (await namesIn(folder)).filter((file) => file.endsWith(".json"));
  const states = await Promise.allSettled(
    descriptions.map(async (file) => ({
      ...descriptionSchema.parse(JSON.parse(await readFile(join(folder, file), "utf8"))),
      name: file.slice(0, -".json".length),
      usedAt: (await stat(join(folder, file))).mtimeMs,
    })),
  );
  return states.flatMap((state) => (state.status === "fulfilled" ? state.value : []));
}

export async function removeState(folder: string, name: string): Promise<void> {
  await rm(join(folder, `${name}.json`), { force: true });
  await rm(join(folder, `${name}.state`), { force: true });
}

const day = 24 * 60 * 60 * 1000;

/** Removes what has expired, what a crash left half-written, and the least recently used beyond `maxBytes`. */
export async function pruneStates(folder: string, maxBytes: number): Promise<SavedState[]> {
  const kept: SavedState[] = [];
  let bytes = 0;
  for (const state of (await listStates(folder)).sort((a, b) => b.usedAt - a.usedAt)) {
    const expired = state.owner === null && Date.now() - state.usedAt > day;
    if (expired || bytes + state.bytes > maxBytes) await removeState(folder, state.name);
    else {
      kept.push(state);
      bytes += state.bytes;
    }
  }
  for (const file of await namesIn(folder)) {
    if (!file.endsWith(".state") || kept.some(({ name }) => file === `${name}.state`)) continue;
    // Another process may be writing a young one.
    const modified = (await stat(join(folder, file)).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - modified > 10 * 60 * 1000) await removeState(folder, file.slice(0, -".state".length));
  }
  return kept;
}

export async function forgetConversation(folder: string, conversation: string): Promise<void> {
  for (const { owner, name } of await listStates(folder)) if (owner === conversation) await removeState(folder, name);
}

export async function stateBytes(folder: string): Promise<number> {
  return (await listStates(folder)).reduce((sum, state) => sum + state.bytes, 0);
}

export async function clearStates(folder: string): Promise<void> {
  await Promise.all((await namesIn(folder)).map((file) => rm(join(folder, file), { force: true, recursive: true })));
}
