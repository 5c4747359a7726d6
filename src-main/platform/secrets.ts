import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { AsyncEntry } from "@napi-rs/keyring";

export type Secrets = {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
  delete(key: string): Promise<void>;
  keptIn(): Promise<"keyring" | "file">;
};

type Keyring = (key: string) => AsyncEntry;

/** The system keyring where there is one, else files that only the user can read. Each data folder has its own. */
export function openSecrets(dataFolder: string): Secrets {
  const folder = resolve(dataFolder, "secrets");
  // One file for each key, so that two processes never overwrite each other's changes.
  const fileOf = (key: string): string => join(folder, createHash("sha256").update(key).digest("hex"));
  let opening: Promise<Keyring | undefined> | undefined;
  const keyring = (): Promise<Keyring | undefined> => (opening ??= openKeyring(resolve(dataFolder)));

  return {
    async get(key) {
      // A file is the newer of the two: it is removed whenever the keyring takes the value.
      if (existsSync(fileOf(key))) return readFile(fileOf(key), "utf8");
      return (await (await keyring())?.(key).getPassword()) ?? undefined;
    },
    async set(key, value) {
      const entry = (await keyring())?.(key);
      if (entry) {
        await entry.setPassword(value);
        return rm(fileOf(key), { force: true });
      }
      const { default: writeFileAtomic } = await import("write-file-atomic");
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFileAtomic(fileOf(key), value, { mode: 0o600 });
    },
    async delete(key) {
      await rm(fileOf(key), { force: true });
      await (await keyring())?.(key).deleteCredential();
    },
    keptIn: async () => ((await keyring()) ? "keyring" : "file"),
  };
}

async function openKeyring(scope: string): Promise<Keyring | undefined> {
  try {
    const { AsyncEntry } = await import("@napi-rs/keyring");
    // The library's other store on Linux, the kernel's, forgets everything at a restart.
    const keyring: Keyring = (key) =>
      new AsyncEntry("Deskhand", `${key} (${scope})`, { linux: { store: "secret-service" } });
    await keyring("probe").getPassword();
    return keyring;
  } catch {
    return undefined;
  }
}
