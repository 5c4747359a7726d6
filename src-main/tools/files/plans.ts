import type { Stats } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Plan } from "../../agent/tool.ts";
import type { Arguments } from "../../protocol/items.ts";
import type { Place } from "../grants/createAccess.ts";
import { realPathOf, statIfPresent } from "../grants/realPaths.ts";
import type { Journal, JournalEntry } from "../undo/openJournal.ts";
import { type Change, digestOfText } from "../undo/operation.ts";
import { removeEmptyFolders } from "../undo/revertOperation.ts";

export function stampOf(stats: Stats | undefined): string {
  if (!stats) return "absent";
  // A folder's times change with each sibling call; where its content matters, its tree is stamped.
  return stats.isDirectory()
    ? `${stats.ino}`
    : [stats.ino, stats.mode, stats.size, stats.mtimeMs, stats.ctimeMs].join();
}

function fingerprintOf(places: Place[], ...more: unknown[]): string {
  return digestOfText(JSON.stringify([places.map(({ real, stats }) => [real, stampOf(stats)]), more]));
}

function detailOf(...lines: (string | undefined)[]): string | undefined {
  return lines.filter(Boolean).join("\n") || undefined;
}

async function isStillReal(path: string): Promise<boolean> {
  return (await realPathOf(path)) === path;
}

export function planRead(place: Place, title: string, input: Arguments, run: Plan["run"]): Plan {
  return {
    arguments: { ...input, path: place.shown },
    effect: "read",
    sensitive: place.sensitive,
    readsUserFiles: true,
    preview: { title, detail: place.correction },
    fingerprint: fingerprintOf([place], "read"),
    async run(context) {
      if (!(await isStillReal(place.real))) throw new Error(`${place.shown} has just changed. Try again.`);
      return run(context);
    },
  };
}

type Write = {
  arguments: Arguments;
  /** The imperative for the preview and the past tense for the result, which share `object`. */
  verb: [string, string];
  object: string;
  diff?: string;
  detail?: string;
  source?: Place;
  /** Its missing parent folders are made. */
  target: Place;
  /** Stands for anything else that the preview rests on. */
  stamp?: string;
  keptBytes?: number;
  vacates?: Plan["vacates"];
  change(): Change | Promise<Change>;
  /** `apply` writes a draft while the journal is saving, and awaits `ready` itself before it changes anything. */
  drafts?: boolean;
  /** Changes everything or nothing. `kept` is where the journal expects what is deleted. */
  apply(undo: { kept?: string; ready(): Promise<unknown> }): Promise<void>;
};

export async function planWrite(journal: Journal, write: Write): Promise<Plan> {
  const { source, target, verb, object } = write;
  const places = source ? [source, target] : [target];
  const sentence = `${verb[1]} ${object}.`;
  let newFolders = await missingFolders(target);
  let saving: Promise<JournalEntry> | undefined;

  async function save(turn: string): Promise<JournalEntry> {
    newFolders = await missingFolders(target);
    const operation = { sentence, shown: target.shown, change: await write.change(), newFolders };
    return journal.save(turn, operation, write.keptBytes ?? 0);
  }

  async function ready(): Promise<string | undefined> {
    const entry = await saving;
    await assertUnchanged(places);
    return entry?.kept;
  }

  return {
    arguments: write.arguments,
    effect: "write",
    vacates: write.vacates,
    preview: {
      title: `${verb[0]} ${object}`,
      diff: write.diff,
      detail: detailOf(source?.correction, target.correction, source?.sensitive, write.detail),
    },
    fingerprint: fingerprintOf(places, write.arguments, write.stamp),
    async saveForUndo(turn) {
      saving = save(turn);
      await saving;
    },
    async run() {
      let madeFolders = false;
      try {
        const kept = await (write.drafts ? assertUnchanged(places) : ready());
        madeFolders = !target.stats && !!(await mkdir(dirname(target.real), { recursive: true }));
        await write.apply({ kept, ready });
        return { text: sentence };
      } catch (error) {
        if (madeFolders) await removeEmptyFolders(newFolders);
        const entry = await saving?.catch(() => undefined);
        // What a deletion has already handed to the journal is its only copy.
        const holdsOnlyCopy = entry && (await statIfPresent(entry.kept)) && !(await statIfPresent(target.real));
        if (!holdsOnlyCopy) await entry?.discard();
        throw error;
      }
    },
  };
}

async function assertUnchanged(places: Place[]): Promise<undefined> {
  for (const { real, shown, stats } of places) {
    const [isReal, now] = await Promise.all([isStillReal(dirname(real)), statIfPresent(real)]);
    if (!isReal || stampOf(now) !== stampOf(stats))
      throw new Error(`${shown} has just changed, so nothing was done. Try again.`);
  }
}

async function missingFolders({ real, shown, stats: existing }: Place): Promise<string[]> {
  if (existing) return [];
  const missing: string[] = [];
  for (let folder = dirname(real); ; folder = dirname(folder)) {
    const stats = await statIfPresent(folder);
    if (stats?.isDirectory()) return missing;
    if (stats) throw new Error(`${shown} cannot be made: part of its path is a file. Use another folder.`);
    missing.unshift(folder);
  }
}
