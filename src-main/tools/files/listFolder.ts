import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Plan } from "../../agent/tool.ts";
import type { Access, Place } from "../grants/createAccess.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { limits } from "./limits.ts";
import { planRead } from "./plans.ts";

export const listFolder = defineFileTool<{ path: string }>({
  name: "list_folder",
  description: "List what is in a folder.",
  parameters: { path: 'Folder, or "."' },
  plan: async ({ path }, { access }) => planListing(access, await access.existing(path, { kind: "folder" })),
});

/** A path on each line, as the tools take it. A folder's ends in a slash. */
export function planListing(access: Access, folder: Place, page?: number): Plan {
  const { real, shown } = folder;
  const name = shown === "." ? "the granted folder" : shown;
  return planRead(folder, `List ${name}`, page ? { page } : {}, async () => {
    const { roots, show, isPrivate } = await access.rules();
    const entries = (await readdir(real, { withFileTypes: true })).filter((entry) => !entry.name.startsWith("."));
    const end = (page ?? 1) * limits.listedEntries;
    const lines = entries
      .slice(end - limits.listedEntries, end)
      .filter((entry) => !isPrivate(join(real, entry.name)))
      .map((entry) => show(join(real, entry.name)) + (entry.isDirectory() ? "/" : ""));
    if (lines.length === 0) lines.push(entries.length > 0 && page ? "No more entries." : `Nothing is in ${name}.`);
    if (entries.length > end) {
      lines.push(`[${entries.length} entries in all. For more, call read_file on it with page ${(page ?? 1) + 1}.]`);
    }
    if (shown === "." && roots.length > 1) lines.push(`[Also granted: ${roots.slice(1).map(show).join(", ")}]`);
    return { text: lines.join("\n") };
  });
}
