/** Small JSON values by key, committed as they are set. The reader validates what it gets. */
export type Settings = {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  delete(key: string): void;
};
