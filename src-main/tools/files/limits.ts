const megabyte = 2 ** 20;

export const limits = {
  pageCharacters: 4_000,
  readBytes: 64 * megabyte,
  editBytes: 16 * megabyte,
  /** For a copy or a deletion. A move has no limit in bytes. */
  treeBytes: 2_048 * megabyte,
  treeEntries: 20_000,
  renames: 1000,
  listedEntries: 200,
  searchBytes: 512 * megabyte,
  searchSeconds: 20,
};

export function assertWithin(limit: number, bytes: number, shown: string, verb: string): void {
  if (bytes > limit) throw new Error(`${shown} is too large to ${verb}: the limit is ${limit / megabyte} MB.`);
}
