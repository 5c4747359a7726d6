import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Sql } from "./openDatabase.ts";
import { holdLock, isLocked } from "./processLock.ts";

type RunningTurn = { conversation: string; turn: string; pid: number };

/** A turn's owner is alive for as long as it holds the turn's lock file. */
export type RunningTurnStore = {
  /** Throws when the conversation has a running turn. */
  assertIdle(conversation: string): void;
  /** Commits the turn together with what `begin` saves. Call the result when the turn is over, ended or not. */
  start(conversation: string, turn: string, begin: () => void): () => void;
  /** Commits the turn's end together with what `finish` saves. */
  end<Result>(conversation: string, finish: () => Result): Result;
  /** Ends the turns whose owners are gone. */
  endAbandoned<Result>(finish: (conversation: string, turn: string) => Result): Result[];
};

export function runningTurnStore(sql: Sql, folder: string): RunningTurnStore {
  const lockPath = (turn: string): string => join(folder, "locks", turn);

  function assertIdle(conversation: string): void {
    const running = sql.get<RunningTurn>("SELECT * FROM running_turns WHERE conversation = ?", conversation);
    if (!running) return;
    const where = running.pid === process.pid ? "" : ` in another Deskhand (process ${running.pid})`;
    throw new Error(`This conversation has a turn running${where}. Stop it, or wait for it to end.`);
  }

  function end<Result>(conversation: string, finish: () => Result): Result {
    return sql.transaction(() => {
      sql.run("DELETE FROM running_turns WHERE conversation = ?", conversation);
      return finish();
    });
  }

  function abandoned(): RunningTurn[] {
    return sql.all<RunningTurn>("SELECT * FROM running_turns").filter(({ turn }) => !isLocked(lockPath(turn)));
  }

  return {
    assertIdle,
    end,
    start(conversation, turn, begin) {
      let release = (): void => {};
      try {
        sql.transaction(() => {
          assertIdle(conversation);
          release = holdLock(lockPath(turn));
          sql.run("INSERT INTO running_turns VALUES (?, ?, ?)", conversation, turn, process.pid);
          begin();
        });
        return release;
      } catch (error) {
        release();
        throw error;
      }
    },
    endAbandoned(finish) {
      if (abandoned().length === 0) return [];
      // Looked up again under the write lock: the owner, or another process, may have ended one meanwhile.
      return sql.transaction(() =>
        abandoned().map(({ conversation, turn }) => {
          rmSync(lockPath(turn), { force: true });
          return end(conversation, () => finish(conversation, turn));
        }),
      );
    },
  };
}
