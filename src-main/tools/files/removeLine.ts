import { defineFileTool } from "./defineFileTool.ts";
import { nearestLines } from "./nearestLines.ts";
import { planEdit } from "./planEdit.ts";
import { linesOf } from "./text.ts";

export const removeLine = defineFileTool<{ path: string; line: string }>({
  name: "remove_line",
  description: "Remove one line from a file.",
  parameters: { path: "File", line: "Text of the line" },
  quotes: "line",
  async plan(input, context) {
    const wanted = input.line.trim();
    if (!wanted || wanted.includes("\n")) throw new Error("Give the text of one line. For more, use edit_file.");
    const strictestFirst: ((line: string) => boolean)[] = [
      (line) => line.replace(/\r?\n$/, "") === input.line,
      (line) => line.trim() === wanted,
      (line) => line.includes(wanted),
      (line) => line.toLowerCase().includes(wanted.toLowerCase()),
    ];
    return planEdit(context, input, (text, shown) => {
      const refuse = (why: string): { problem: string } => ({ problem: `${why}\n${nearestLines(text, wanted)}` });
      const lines = linesOf(text);
      const fits = strictestFirst.find((test) => lines.some(test));
      if (!fits) return refuse(`That line is not in ${shown}. The nearest lines are:`);
      const index = lines.findIndex(fits);
      if (lines.findLastIndex(fits) !== index) {
        return refuse(`Several lines of ${shown} fit. Give one whole line, or use edit_file with the lines around it:`);
      }
      const rest = lines.toSpliced(index, 1).join("");
      return text.endsWith("\n") ? rest : rest.replace(/\r?\n$/, "");
    });
  },
});
