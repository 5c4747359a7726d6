import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import type { Case } from "../cases.ts";
import type { Options } from "../options.ts";
import { readJson } from "../readJson.ts";
import { sample } from "../sample.ts";
import { chatSettings } from "../sides/chat.ts";
import { peerFileTools, peerLoop } from "../sides/startPeerAgent.ts";
import { expectationSchema, scoreEveryday } from "./scoreEveryday.ts";

const filesSchema = z.record(z.string(), z.string());
const taskFileSchema = z.object({
  files: filesSchema.optional(),
  folders: z.record(z.string(), filesSchema).optional(),
  tasks: z.array(
    expectationSchema.extend({
      earlier: z.array(z.string()).optional(),
      prompt: z.string(),
      folder: z.string().optional(),
      steps: z.number().default(1),
      servers: z.array(z.enum(["example", "everything", "memory"])).default([]),
    }),
  ),
});

/** Tasks with the same MCP servers are put together, so that they share a warm process. */
export function everydayCases(options: Options): Case[] {
  const file = taskFileSchema.parse(readJson(options.tasks));
  const peerTools = peerFileTools({ files: join(tmpdir(), "files"), scratch: join(tmpdir(), "scratch") });
  const cases = file.tasks.map((task, index): Case & { servers: string } => {
    const id = `${basename(options.tasks, ".json")}-${String(index + 1).padStart(2, "0")}`;
    const files = task.folder ? file.folders?.[task.folder] : file.files;
    if (!files) throw new Error(`${options.tasks} has no files for task ${index + 1}.`);
    const input = { earlier: task.earlier, prompt: task.prompt, files, servers: task.servers.toSorted() };
    const kind = task.servers.length > 0 ? "MCP" : Object.keys(task.changes).length > 0 ? "change" : "answer";
    return {
      id,
      category: task.steps > 1 ? `${kind}, several steps` : kind,
      prompt: [...(task.earlier ?? []), task.prompt].join(" → "),
      servers: input.servers.join(),
      peerInput: [chatSettings, peerLoop, peerTools, input],
      run: (rig, side) => rig.task(side, input),
      score: (outcome) => scoreEveryday(outcome, task, files),
    };
  });
  return sample(cases, options).sort((a, b) => a.servers.localeCompare(b.servers) || a.id.localeCompare(b.id));
}
