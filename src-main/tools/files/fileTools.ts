import type { Tool } from "../../agent/tool.ts";
import { addLine } from "./addLine.ts";
import { copyFile } from "./copyFile.ts";
import { createFolder } from "./createFolder.ts";
import type { FileContext } from "./defineFileTool.ts";
import { deleteFile } from "./deleteFile.ts";
import { editFile } from "./editFile.ts";
import { listFolder } from "./listFolder.ts";
import { moveFile } from "./moveFile.ts";
import { readFile } from "./readFile.ts";
import { removeLine } from "./removeLine.ts";
import { renameFile } from "./renameFile.ts";
import { renameFiles } from "./renameFiles.ts";
import { replaceFile } from "./replaceFile.ts";
import { searchFiles } from "./searchFiles.ts";
import { writeFile } from "./writeFile.ts";

const definitions = [
  listFolder,
  readFile,
  searchFiles,
  writeFile,
  replaceFile,
  editFile,
  addLine,
  removeLine,
  moveFile,
  renameFile,
  renameFiles,
  copyFile,
  deleteFile,
  createFolder,
];

export function fileTools(context: FileContext): Tool[] {
  return definitions.map((define) => define(context));
}
