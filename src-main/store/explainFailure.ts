import { messageOf } from "../protocol/errors.ts";

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Rewords a failure of SQLite or the disk so that it names its cause and remedy. Others pass through. */
export function explainFailure(error: unknown, folder: string): unknown {
  const explanations: [RegExp, string][] = [
    [
      /^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)/,
      `The disk that holds ${folder} is full. What was saved before is safe. Free some space and try again.`,
    ],
    [
      /^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM|EACCES|EPERM|EROFS|EEXIST|ENOTDIR)/,
      `Deskhand cannot write to its data folder ${folder}. Make it a writable folder, or set DESKHAND_DATA_DIR to one.`,
    ],
    [
      /^(SQLITE_CORRUPT|SQLITE_NOTADB)/,
      `The database in ${folder} is damaged, and was not replaced. Restore deskhand.db from a backup, or move it away to start afresh.`,
    ],
    [/^SQLITE_BUSY/, `Another program keeps the database in ${folder} locked. Close it and try again.`],
    [/^SQLITE_IOERR/, `The disk that holds ${folder} reported an error (${messageOf(error)}). It may be full.`],
  ];
  const explanation = explanations.find(([codes]) => codes.test(codeOf(error)))?.[1];
  return explanation ? new Error(explanation, { cause: error }) : error;
}
