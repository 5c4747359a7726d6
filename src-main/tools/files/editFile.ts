import { defineFileTool } from "./defineFileTool.ts";
import { nearestLines } from "./nearestLines.ts";
import { planEdit } from "./planEdit.ts";
import { replaceLoosely } from "./replaceLoosely.ts";
import { lineEndingOf, withLineEnding } from "./text.ts";

export const editFile = defineFileTool<{ path: string; old_line: string; new_line: string }>({
  name: "edit_file",
  description: "Change some text in a file.",
  parameters: { path: "File", old_line: "Exact line, or lines, to change", new_line: "What it becomes" },
  quotes: "old_line",
  async plan(input, context) {
    if (!input.old_line) throw new Error("old_line is empty. To add text, use add_line.");
    return planEdit(context, input, (text, shown) => {
      const refuse = (why: string): { problem: string } => ({
        problem: `${why}\n${nearestLines(text, input.old_line)}`,
      });
      const spellings = [withLineEnding(input.old_line, "\r\n"), withLineEnding(input.old_line, "\n"), input.old_line];
      const old = spellings.find((spelling) => text.includes(spelling));
      if (!old) {
        const changed = replaceLoosely(text, input.old_line, withLineEnding(input.new_line, lineEndingOf(text)));
        return changed ?? refuse(`old_line is not in ${shown}. Copy it exactly from these lines:`);
      }
      const at = text.indexOf(old);
      if (text.includes(old, at + 1)) {
        return refuse(`old_line is in ${shown} more than once. Give more of the text around the one you mean:`);
      }
      const ending = lineEndingOf(text.includes("\n", at) ? text.slice(at) : text);
      const [before, after] = [text.slice(0, at), text.slice(at + old.length)];
      // A whole line that becomes nothing leaves no blank line or bare bullet behind.
      const lineStart = before.lastIndexOf("\n") + 1;
      const isWhole = /^(\s*[-*+] )?$/.test(before.slice(lineStart)) && /^(\r?\n|$)/.test(after);
      if (input.new_line === "" && !old.endsWith("\n") && isWhole)
        return before.slice(0, lineStart) + after.replace(/^\r?\n/, "");
      return before + withLineEnding(input.new_line, ending) + after;
    });
  },
});
