import { basename } from "node:path";
import type { Access, ExistingPlace, Place } from "../grants/createAccess.ts";
import { isRespelling, isWithin } from "../grants/realPaths.ts";

function looksLikeFile(path: string): boolean {
  return /^\.[^.]|\.\d*[a-z][a-z\d]*$/i.test(basename(path));
}

/** Where a move or a copy to `to` puts `source`. */
export async function destinationOf(access: Access, source: ExistingPlace, to: string): Promise<Place> {
  let folder = await access.destination(to, "folder");
  // Losing its extension is rarely what is meant for a file: "archive" is a folder, even one that is yet to be made.
  const dropsExtension = !source.stats.isDirectory() && looksLikeFile(source.real) && !looksLikeFile(to);
  const isFolder = folder.stats ? folder.stats.isDirectory() && folder.real !== source.real : dropsExtension;
  if (!isFolder && !to.endsWith("/")) return access.destination(to, "file");

  const elsewhere = !folder.stats && /^[^/]+\/?$/.test(to) && (await access.onlyFolder(to));
  if (elsewhere) {
    folder = await access.destination(elsewhere, "folder");
    folder.correction = `${to} was taken to mean ${folder.shown}.`;
  }
  const target = await access.destination(`${folder.shown}/${basename(source.real)}`, "file");
  return { ...target, correction: folder.correction };
}

export async function assertFree(source: Place, target: Place): Promise<void> {
  if (target.real === source.real) throw new Error(`${source.shown} is already there. Nothing was changed.`);
  if (isWithin(source.real, target.real)) throw new Error(`${source.shown} cannot go inside itself.`);
  if (target.stats && !(await isRespelling(source.real, target.real))) {
    throw new Error(`${target.shown} already exists, and nothing was replaced. Tell the user, or use another name.`);
  }
}
