import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";

/** Throws unless `path` is a readable file that starts as a GGUF does. */
export async function checkModelFile(path: string): Promise<void> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no model file at ${path}.`) : error;
  });
  if (!stats.isFile() || (await text(createReadStream(path, { end: 3 }))) !== "GGUF") {
    throw new Error(`${path} is not a GGUF model file.`);
  }
}
