import { hash } from "node:crypto";
import { readFile, rename, writeFile } from "node:fs/promises";
import { deserialize, serialize } from "node:v8";
import { takingTurns } from "../../protocol/takingTurns.ts";

type Vectors = (texts: string[]) => Promise<Float32Array[]>;
type Known = Map<string, Float32Array>;

const maxRemembered = 2000;

/** Computes each text's vector once, and with a `file` once for all runs. Losing that file costs only time. */
export function openVectorCache(compute: Vectors, file?: string): Vectors {
  let loading: Promise<Known> | undefined;
  const queued = takingTurns();

  async function load(): Promise<Known> {
    return file ? new Map(deserialize(await readFile(file))) : new Map();
  }

  async function vectorsOf(texts: string[]): Promise<Float32Array[]> {
    loading ??= load().catch(() => new Map());
    const known = await loading;
    const keys = texts.map((text) => hash("sha256", text, "base64"));
    const fresh = [...new Map(keys.map((key, at) => [key, texts[at] ?? ""]))].filter(([key]) => !known.has(key));
    const computed = fresh.length > 0 ? await compute(fresh.map(([, text]) => text)) : [];
    for (const [at, [key]] of fresh.entries()) known.set(key, computed[at] as Float32Array);
    const vectors = keys.map((key) => {
      const vector = known.get(key) as Float32Array;
      // Inserting anew keeps the map in order of use.
      known.delete(key);
      known.set(key, vector);
      return vector;
    });
    for (const key of [...known.keys()].slice(0, -maxRemembered)) known.delete(key);
    if (file && fresh.length > 0) {
      const draft = `${file}.${process.pid}`;
      await writeFile(draft, serialize(known))
        .then(() => rename(draft, file))
        .catch(() => {});
    }
    return vectors;
  }

  // A draft and its request often ask for the same texts at once.
  return (texts) => queued(() => vectorsOf(texts));
}
