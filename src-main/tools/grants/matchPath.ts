import { setImmediate } from "node:timers/promises";
import { distance } from "fastest-levenshtein";
import { fold } from "./realPaths.ts";
import type { Found } from "./walkFolders.ts";

export type Kind = "file" | "folder" | "any";

function spaced(name: string): string {
  return name.replaceAll("_", " ");
}

function stemOf(name: string): string {
  return name.replace(/(?<=.)\.[^.]*$/, "");
}

/**
 * `fits` are the entries that differ from a path only by letter case, underscores for spaces, a missing extension, or folders that were left
 * out or made up. `near` are only suggestions.
 */
export async function matchPath(path: string, kind: Kind, entries: Found[]): Promise<{ fits: Found[]; near: Found[] }> {
  const folders = fold(path).split(/[\\/]/).filter(Boolean);
  const wanted = folders.pop() ?? "";
  const wantedStem = stemOf(wanted);
  const fixedPart = wanted.split(/[*?]/).sort((a, b) => b.length - a.length)[0] ?? "";
  const realFolders = new Set<string>();
  const named: Found[] = [];
  const near: { entry: Found; gap: number }[] = [];
  for (const [index, entry] of entries.entries()) {
    if (index % 5_000 === 4_999) await setImmediate();
    const name = fold(entry.name);
    if (entry.isFolder && folders.includes(name)) realFolders.add(name);
    if (kind === (entry.isFolder ? "file" : "folder")) continue;
    const stem = stemOf(name);
    if (spaced(name) === spaced(wanted) || (!entry.isFolder && spaced(stem) === spaced(wanted))) named.push(entry);
    const gap = distance(wanted, name);
    const overlaps = (wantedStem.length > 2 && name.includes(wantedStem)) || name.includes(fixedPart);
    if (overlaps || distance(wantedStem, stem) <= Math.ceil(wantedStem.length / 3)) near.push({ entry, gap });
  }
  // A folder that exists was not made up: 2023/tax.pdf never stands in for 2024/tax.pdf.
  const fits = named.filter(({ real }) => [...realFolders].every((folder) => fold(real).includes(`/${folder}/`)));
  near.sort((a, b) => a.gap - b.gap);
  return { fits, near: near.slice(0, 5).map(({ entry }) => entry) };
}
