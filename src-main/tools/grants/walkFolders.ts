import { readdir } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";

export type Found = { real: string; name: string; isFolder: boolean };

const foldersAtOnce = 16;

/** Visible files and folders, shallowest first. No link is followed, and a folder that cannot be read is empty. */
export async function walkFolders(roots: string[], limit: number, skips: (real: string) => boolean): Promise<Found[]> {
  const found: Found[] = [];
  const queue = [...new Set(roots)].filter((root) => !skips(root));
  const queued = new Set(queue);
  for (let next = 0; next < queue.length; ) {
    const folders = queue.slice(next, next + foldersAtOnce);
    next += folders.length;
    const listings = await Promise.all(folders.map((path) => readdir(path, { withFileTypes: true }).catch(() => [])));
    for (const entry of listings.flat()) {
      const { name, parentPath } = entry;
      const isFolder = entry.isDirectory();
      if (name.startsWith(".") || name === "node_modules" || !(isFolder || entry.isFile())) continue;
      const real = `${parentPath === "/" ? "" : parentPath}/${name}`;
      if (isFolder && (queued.has(real) || skips(real))) continue;
      if (isFolder) queue.push(real);
      if (found.push({ real, name, isFolder }) === limit) return found;
      if (found.length % 5_000 === 0) await setImmediate();
    }
  }
  return found;
}
