import { mkdir } from "node:fs/promises";
import { folderDigest } from "../undo/operation.ts";
import { defineFileTool } from "./defineFileTool.ts";
import { planRead, planWrite } from "./plans.ts";

export const createFolder = defineFileTool<{ path: string }>({
  name: "mkdir",
  description: "Create an empty folder.",
  parameters: { path: "New folder" },
  async plan({ path }, { access, journal }) {
    const target = await access.destination(path, "folder");
    const { real, shown, stats } = target;
    if (stats?.isDirectory()) {
      return planRead(target, `Look for ${shown}`, {}, async () => ({ text: `The folder ${shown} already exists.` }));
    }
    if (stats) throw new Error(`${shown} is a file. Use another name.`);
    return planWrite(journal, {
      arguments: { path: shown },
      verb: ["Create", "Created"],
      object: `the folder ${shown}`,
      target,
      change: () => ({ type: "create", path: real, entries: [["", folderDigest]] }),
      apply: () => mkdir(real),
    });
  },
});
