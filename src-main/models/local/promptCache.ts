import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { chmod, mkdir, stat, statfs, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { Pace } from "./pace.ts";
import { pruneStates, removeState, type SavedState, type StateDescription } from "./stateFolder.ts";

const maxCacheBytes = 8 * 1024 ** 3;
/** No state is loaded to spare fewer tokens than this. */
const worthLoading = 32;

export function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

async function checksumOf(file: string): Promise<number> {
  let checksum = 0;
  for await (const chunk of createReadStream(file, { highWaterMark: 4 << 20 })) checksum = crc32(chunk, checksum);
  return checksum;
}

/** Keeps a sequence's evaluated states on disk. It is only a cache: when the disk fails it, the prompt is evaluated. */
export class PromptCache {
  readonly pace = new Pace();
  private readonly sequence: LlamaContextSequence;
  private readonly folder: string;
  private readonly model: string;
  private states: SavedState[] = [];
  /** The change time of each state file when it was last known to be sound. */
  private readonly sound = new Map<string, number>();

  constructor(sequence: LlamaContextSequence, folder: string, model: string) {
    this.sequence = sequence;
    this.folder = folder;
    this.model = model;
  }

  async refresh(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const { bavail, bsize } = await statfs(this.folder);
    const used = this.states.reduce((sum, state) => sum + state.bytes, 0);
    const all = await pruneStates(this.folder, Math.min(maxCacheBytes, (bavail * bsize + used) / 2));
    this.states = all.filter((state) => state.model === this.model && state.tokens.length < this.sequence.contextSize);
  }

  /** How many of the tokens are not in any saved state. */
  unsaved(tokens: readonly Token[], owner?: string): number {
    const states = this.states.filter((state) => owner === undefined || state.owner === owner);
    return tokens.length - Math.max(0, ...states.map((state) => sharedLength(state.tokens, tokens)));
  }

  /** Loads the saved state that shares the most with `tokens`, if that beats evaluating on from the one in memory. */
  async restore(tokens: readonly Token[]): Promise<void> {
    const usable = (state: SavedState): number => {
      const shared = sharedLength(state.tokens, tokens);
      return this.sequence.needsCheckpoints && shared < state.tokens.length ? 0 : shared;
    };
    const inMemory = sharedLength(this.sequence.contextTokens, tokens);
    const kept = inMemory - Math.max(0, this.sequence.getRestoreToPrefixIndexEvaluationSize(inMemory));
    const ranked = this.states
      .map((state) => ({ state, spared: usable(state) - kept }))
      .filter(({ state, spared }) => spared > worthLoading && this.pace.pays("load", state.tokens.length, spared))
      .sort((a, b) => b.spared - a.spared || a.state.bytes - b.state.bytes);
    for (const { state } of ranked) {
      if (await this.load(state)) return;
      this.states = this.states.filter((other) => other !== state);
      await removeState(this.folder, state.name).catch(console.error);
    }
  }

  private async load({ name, bytes, checksum, tokens }: SavedState): Promise<boolean> {
    const file = join(this.folder, `${name}.state`);
    try {
      const { size, ctimeMs } = await stat(file);
      if (size !== bytes || (this.sound.get(name) !== ctimeMs && (await checksumOf(file)) !== checksum)) return false;
      this.sound.set(name, ctimeMs);
      await this.sequence.clearHistory();
      await this.pace.time("load", tokens.length, () => this.sequence.loadStateFromFile(file, { acceptRisk: true }));
      await this.sequence.takeCheckpoint();
      await utimes(join(this.folder, `${name}.json`), new Date(), new Date());
      return true;
    } catch {
      return false;
    }
  }

  /** Whether the state in memory is saved sooner than `tokens` of it would be evaluated again. */
  savingPays(tokens: number): boolean {
    return this.pace.pays("save", this.sequence.nextTokenIndex, tokens);
  }

  /** Saves the state in memory, in place of the owner's earlier ones that it covers. */
  save(owner: string | null): Promise<void> {
    return this.pace.time("save", this.sequence.nextTokenIndex, () => this.write(owner));
  }

  private async write(owner: string | null): Promise<void> {
    const tokens = this.sequence.contextTokens;
    const name = randomUUID();
    const file = join(this.folder, `${name}.state`);
    try {
      const { fileSize: bytes } = await this.sequence.saveStateToFile(file);
      await chmod(file, 0o600);
      const description: StateDescription = {
        model: this.model,
        owner,
        tokens,
        bytes,
        checksum: await checksumOf(file),
      };
      await writeFile(join(this.folder, `${name}.json`), JSON.stringify(description), { mode: 0o600 });
      this.sound.set(name, (await stat(file)).ctimeMs);
      for (const old of this.states) {
        const covered =
          owner === null ? sharedLength(old.tokens, tokens) > old.tokens.length - worthLoading : owner !== "shared";
        if (old.owner === owner && covered) await removeState(this.folder, old.name);
      }
      await this.refresh();
    } catch (error) {
      console.error(error);
      await removeState(this.folder, name).catch(console.error);
    }
  }
}
