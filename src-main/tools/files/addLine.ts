import { defineFileTool } from "./defineFileTool.ts";
import { planEdit } from "./planEdit.ts";
import { lineEndingOf, withLineEnding } from "./text.ts";

export const addLine = defineFileTool<{ path: string; line: string }>({
  name: "add_line",
  description: "Add a line at the end of a file.",
  parameters: { path: "File", line: "New line" },
  plan: (input, context) =>
    planEdit(context, input, (text, shown) => {
      const ending = lineEndingOf(text);
      const given = withLineEnding(input.line.replace(/\r?\n$/, ""), ending);
      const line = /\.csv$/i.test(shown) ? spacedLikeRows(given, text) : given;
      return text === "" || text.endsWith("\n") ? text + line + ending : text + ending + line;
    }),
});

/** In a table, a space after a comma would become part of the next value. */
function spacedLikeRows(row: string, table: string): string {
  const fieldsOf = (line: string): string[] => line.split(/, */);
  const [header = ""] = table.split("\n", 1);
  const fits = !/[";\t]/.test(row) && !table.includes(", ") && fieldsOf(row).length === fieldsOf(header).length;
  return fits ? fieldsOf(row).join(",") : row;
}
