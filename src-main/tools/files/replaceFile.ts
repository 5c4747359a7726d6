import { defineFileTool } from "./defineFileTool.ts";
import { planEdit } from "./planEdit.ts";

export const replaceFile = defineFileTool<{ path: string; content: string }>({
  name: "replace_file",
  description: "Replace all the text of a file.",
  parameters: { path: "File", content: "Whole new text" },
  plan: (input, context) => planEdit(context, input, () => input.content),
});
