import { existsSync, readdirSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { messageOf } from "../../protocol/errors.ts";
import type { UndoOutcome } from "../../protocol/permissions.ts";
import { takingTurns } from "../../protocol/takingTurns.ts";
import { inspectOperation, type SavedOperation } from "./inspectOperation.ts";
import { type Operation, operationSchema } from "./operation.ts";
import { removeEmptyFolders, revertOperation } from "./revertOperation.ts";
import { copyOrdinaryFile, moveEntry } from "./safeWrites.ts";

export type JournalEntry = {
  /** A deletion moves its file or folder here. */
  kept: string;
  /** For an operation that failed without changing anything. */
  discard(): Promise<void>;
};

export type Journal = {
  /** Call it before the operation runs. `bytes` is how much the journal will hold for it. */
  save(turn: string, operation: Operation, bytes: number): Promise<JournalEntry>;
  has(turn: string): boolean;
  /** After an outcome with conflicts, what was not reverted stays in the journal. */
  undo(turn: string, options?: { force?: boolean }): Promise<UndoOutcome>;
  forget(turns: string[]): Promise<void>;
};

const defaultLimits = { days: 30, bytes: 5 * 2 ** 30 };
/** Pruning reads every turn's folder. In between, this process counts only its own additions. */
const pruneEveryMilliseconds = 3_600_000;

/** ORDER-BYTES.json, so that neither ordering nor pruning has to open a record. */
const recordName = /^(\d+)-(\d+)\.json$/;

/** Each turn is a folder of records, each beside what it keeps. */
export function openJournal(dataFolder: string, limits = defaultLimits): Journal {
  const root = join(dataFolder, "undo");
  const folderOf = (turn: string): string => join(root, `turn-${encodeURIComponent(turn)}`);
  const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
  const keptBy = (record: string): string => record.replace(/json$/, "kept");
  const queued = takingTurns();
  let held = { bytes: 0, countedAt: 0 };

  function recordsOf(turn: string): string[] {
    const names = existsSync(folderOf(turn)) ? readdirSync(folderOf(turn)) : [];
    const records = names.filter((name) => recordName.test(name)).sort();
    return records.map((name) => join(folderOf(turn), name));
  }

  async function drop(record: string): Promise<void> {
    await remove(record);
    await remove(keptBy(record));
  }

  async function prune(incomingBytes: number): Promise<void> {
    const turns = (await readdir(root)).map(async (name) => {
      const folder = join(root, name);
      const sizes = (await readdir(folder)).map((record) => Number(recordName.exec(record)?.[2] ?? 0));
      return { folder, changedAt: (await stat(folder)).mtimeMs, bytes: sizes.reduce((sum, size) => sum + size, 0) };
    });
    const found = (await Promise.allSettled(turns)).flatMap((turn) => (turn.status === "fulfilled" ? turn.value : []));
    let total = incomingBytes;
    held = { bytes: 0, countedAt: Date.now() };
    for (const { folder, changedAt, bytes } of found.sort((a, b) => b.changedAt - a.changedAt)) {
      total += bytes;
      if (total > limits.bytes || Date.now() - changedAt > limits.days * 86_400_000) await remove(folder);
      else held.bytes += bytes;
    }
  }

  async function undo(turn: string, force: boolean): Promise<UndoOutcome> {
    const newestFirst: (SavedOperation & { record: string })[] = [];
    for (const record of recordsOf(turn).reverse()) {
      const operation = operationSchema.parse(JSON.parse(await readFile(record, "utf8")));
      newestFirst.push({ ...operation, record, kept: keptBy(record) });
    }

    const conflicts = new Set<string>();
    const later: SavedOperation[] = [];
    for (const operation of force ? [] : newestFirst) {
      const { applied, conflict } = await inspectOperation(operation, later);
      if (conflict) conflicts.add(conflict);
      if (applied) later.unshift(operation);
    }

    const reverted: string[] = [];
    for (const operation of conflicts.size > 0 ? [] : newestFirst) {
      try {
        const { applied, conflict, blocked, inTheWay = [] } = await inspectOperation(operation, []);
        if (conflict && (blocked || !force)) throw new Error(conflict);
        for (const path of inTheWay) {
          await moveEntry(path, join(await mkdtemp(join(folderOf(turn), "set-aside-")), basename(path)));
        }
        if (applied) await revertOperation(operation);
        await removeEmptyFolders(operation.newFolders);
        await drop(operation.record);
        if (applied) reverted.push(operation.sentence);
      } catch (error) {
        conflicts.add(`${operation.shown} could not be restored: ${messageOf(error)}`);
        break;
      }
    }
    return { reverted, conflicts: [...conflicts] };
  }

  return {
    async save(turn, operation, bytes) {
      const last = recordsOf(turn).at(-1);
      const isDue = held.bytes + bytes > limits.bytes || Date.now() - held.countedAt > pruneEveryMilliseconds;
      // Old copies that cannot be removed are no reason to refuse a new change.
      if (!last && isDue) await prune(bytes).catch(() => {});
      held.bytes += bytes;
      const isNew = await mkdir(folderOf(turn), { recursive: true, mode: 0o700 });
      const order = last ? Number.parseInt(basename(last), 10) + 1 : 0;
      const record = join(folderOf(turn), `${String(order).padStart(6, "0")}-${bytes}.json`);
      const kept = keptBy(record);
      // A crash can leave a copy without its record, which is named last.
      if (!isNew) await remove(kept);
      await Promise.all([
        operation.change.type === "replace" && copyOrdinaryFile(operation.change.path, kept),
        writeFile(`${record}.draft`, JSON.stringify(operation), { flush: true }),
      ]);
      await rename(`${record}.draft`, record);
      return { kept, discard: () => drop(record) };
    },
    has: (turn) => recordsOf(turn).length > 0,
    undo: (turn, { force = false } = {}) => queued(() => undo(turn, force)),
    async forget(turns) {
      await Promise.all(turns.map((turn) => remove(folderOf(turn))));
    },
  };
}
