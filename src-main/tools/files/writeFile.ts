import { digestOfText } from "../undo/operation.ts";
import { createFile } from "../undo/safeWrites.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { diffOf } from "./diffOf.ts";
import { assertStorable } from "./planEdit.ts";
import { planWrite } from "./plans.ts";

export const writeFile = defineFileTool<{ path: string; content: string }>({
  name: "write_file",
  description: "Create a new file.",
  parameters: { path: "New file", content: "Its text" },
  async plan({ path, content }, { access, journal }) {
    const target = await access.destination(path, "file");
    const { real, shown, stats } = target;
    if (stats?.isDirectory() || path.endsWith("/"))
      throw new Error(`${shown} is a folder. Add a file name to the path.`);
    if (stats) {
      throw new Error(
        `${shown} already exists, and nothing was written. Use edit_file to change a part, add_line to add to it, or replace_file to discard all its text.`,
      );
    }
    assertStorable(content);
    return planWrite(journal, {
      arguments: { path: shown, content },
      verb: ["Create", "Created"],
      object: shown,
      diff: diffOf("", content).diff || undefined,
      target,
      change: () => ({ type: "create", path: real, entries: [["", digestOfText(content)]] }),
      apply: () => createFile(real, content),
    });
  },
});
