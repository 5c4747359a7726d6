import { fileURLToPath } from "node:url";

/** A file or folder in `resources/`, which lies two folders above this module both in the source and in the build. */
export function resourcePath(name: string): string {
  return fileURLToPath(new URL(`../../resources/${name}`, import.meta.url));
}
