import { defineFileTool } from "./defineFileTool.ts";
import { planEdit } from "./planEdit.ts";
import { lineEndingOf, withLineEnding } from "./text.ts";

export const addLine = defineFileTool<{ path: string; line: string }>({
  name: "add_line",
  description: "Add a line at the end of a file.",
  parameters: { path: "File", line: "New line" },
  plan: (input, context) =>
    planEdit(context, input, (text) => {
      const ending = lineEndingOf(text);
      const line = withLineEnding(input.line.replace(/\r?\n$/, ""), ending);
      return text === "" || text.endsWith("\n") ? text + line + ending : text + ending + line;
    }),
});
