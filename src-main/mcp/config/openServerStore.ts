import { z } from "zod";
import type { Secrets } from "../../platform/secrets.ts";
import type { Settings } from "../../platform/settings.ts";
import { serverConfigSchema } from "../../protocol/servers.ts";

const toolSettingsSchema = z.object({
  enabled: z.boolean().optional(),
  /** The hash that the user marked as a read, or false for a mark that was removed. */
  mark: z.union([z.string(), z.literal(false)]).optional(),
  /** The definition as it was when marked, kept to show what has changed. */
  marked: z.string().optional(),
});
export type ToolSettings = z.infer<typeof toolSettingsSchema>;

const recordSchema = z.object({
  id: z.string(),
  /** With its secrets hidden. */
  config: serverConfigSchema,
  tools: z.array(z.tuple([z.string(), toolSettingsSchema])),
});
export type ServerRecord = z.infer<typeof recordSchema>;

export type SecretKind = "config" | "sign-in";

export type ServerStore = {
  list(): ServerRecord[];
  save(record: ServerRecord): void;
  remove(id: string): Promise<void>;
  readSecret<Value>(id: string, kind: SecretKind): Promise<Value | undefined>;
  /** An undefined value deletes. */
  writeSecret(id: string, kind: SecretKind, value: unknown): Promise<void>;
};

const key = "mcp.servers";

/** Without `lasting`, it keeps everything in memory. */
export function openServerStore(lasting?: { settings: Settings; secrets: Secrets }): ServerStore {
  const settings = lasting?.settings ?? new Map<string, unknown>();
  const secrets = lasting?.secrets ?? new Map<string, string>();
  const store: ServerStore = {
    // Read afresh each time, so that a change keeps what another process has saved.
    list: () => z.array(recordSchema).parse(settings.get(key) ?? []),
    save(record) {
      const records = store.list();
      const index = records.findIndex(({ id }) => id === record.id);
      settings.set(key, index < 0 ? [...records, record] : records.with(index, record));
    },
    async remove(id) {
      settings.set(
        key,
        store.list().filter((record) => record.id !== id),
      );
      await store.writeSecret(id, "config", undefined);
      await store.writeSecret(id, "sign-in", undefined);
    },
    async readSecret(id, kind) {
      const json = await secrets.get(`mcp.${id}.${kind}`);
      return json === undefined ? undefined : JSON.parse(json);
    },
    async writeSecret(id, kind, value) {
      if (value === undefined) await secrets.delete(`mcp.${id}.${kind}`);
      else await secrets.set(`mcp.${id}.${kind}`, JSON.stringify(value));
    },
  };
  return store;
}
