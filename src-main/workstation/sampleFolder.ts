import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { resourcePath } from "../platform/resources.ts";

/** Puts the sample folder among the user's documents and returns its path. An earlier copy is left as it is. */
export async function copySampleFolder(): Promise<string> {
  const documents = join(homedir(), "Documents");
  const copy = join(existsSync(documents) ? documents : homedir(), "Deskhand sample");
  if (!existsSync(copy)) await cp(resourcePath("sample"), copy, { recursive: true });
  return copy;
}
