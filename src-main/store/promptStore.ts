import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Sql } from "./openDatabase.ts";

type Piece = { conversation: string; step: string; position: number; shared_bytes: number; deflated_rest: Buffer };

/** Each prompt is kept as the length that it shares with the conversation's previous one, and the rest. */
export type PromptStore = {
  save(conversation: string, step: string, prompt: string): void;
  get(step: string): string | undefined;
  /** Copies the prompts up to that of the last step that the branch holds. */
  copyToBranch(original: string, branch: string): void;
};

export function promptStore(sql: Sql): PromptStore {
  /** Assembling a prompt takes longer with each step of its conversation, so the last one is at hand. */
  let latest: { step: string; bytes: Buffer } | undefined;

  function assemble(last: Piece | undefined): Buffer {
    const parts: Buffer[] = [];
    let end = Number.MAX_SAFE_INTEGER;
    for (let piece = last; piece; ) {
      parts.unshift(inflateRawSync(piece.deflated_rest).subarray(0, end - piece.shared_bytes));
      end = piece.shared_bytes;
      if (end === 0) break;
      piece = sql.get<Piece>(
        "SELECT * FROM prompts WHERE conversation = ? AND position < ? AND shared_bytes < ? ORDER BY position DESC",
        ...[piece.conversation, piece.position, end],
      );
    }
    return Buffer.concat(parts);
  }

  return {
    save(conversation, step, prompt) {
      const bytes = Buffer.from(prompt);
      const last = sql.get<Piece>("SELECT * FROM prompts WHERE conversation = ? ORDER BY position DESC", conversation);
      const previous = latest && latest.step === last?.step ? latest.bytes : assemble(last);
      let shared = 0;
      while (shared < bytes.length && bytes[shared] === previous[shared]) shared++;
      sql.run(
        "INSERT INTO prompts (conversation, step, shared_bytes, deflated_rest) VALUES (?, ?, ?, ?)",
        ...[conversation, step, shared, deflateRawSync(bytes.subarray(shared))],
      );
      latest = { step, bytes };
    },
    get(step) {
      const piece = sql.get<Piece>("SELECT * FROM prompts WHERE step = ? ORDER BY position DESC", step);
      return piece && assemble(piece).toString();
    },
    copyToBranch: (original, branch) =>
      sql.run(
        `INSERT INTO prompts (conversation, step, shared_bytes, deflated_rest)
          SELECT @branch, step, shared_bytes, deflated_rest FROM prompts WHERE conversation = @original AND position <= (
            SELECT max(position) FROM prompts
            WHERE conversation = @original AND step IN (SELECT id FROM items WHERE conversation = @branch)
          ) ORDER BY position`,
        { original, branch },
      ),
  };
}
