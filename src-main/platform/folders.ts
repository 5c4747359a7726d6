import { homedir } from "node:os";
import { join, resolve } from "node:path";

const library = join(homedir(), "Library");

/** Conversations, grants, undo copies, secrets and evaluated prompts. No tool can reach it. */
export function dataFolder(): string {
  if (process.env.DESKHAND_DATA_DIR) return resolve(process.env.DESKHAND_DATA_DIR);
  if (process.platform === "darwin") return join(library, "Application Support", "Deskhand");
  return join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "deskhand");
}

/** Downloads, which can be fetched again. */
export function cacheFolder(): string {
  if (process.platform === "darwin") return join(library, "Caches", "Deskhand");
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "deskhand");
}
