// Usage: tryMainJob.ts COMMAND [MODEL]. Has a `deskhand` command read a file and propose a write, which is first
// denied and then approved. The model is the first recommended one unless it is given.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { recommendedModels } from "../src-main/models/library/catalogue.ts";

const [command = "deskhand", model = recommendedModels[0].uri] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "deskhand-"));
const folder = join(scratch, "files");
process.on("exit", () => rmSync(scratch, { recursive: true }));

async function ask(prompt: string, decision: "approve" | "deny"): Promise<{ text: string; approvals: number }> {
  const child = spawn(command, ["run", "--json", "--model", model, "--folder", folder, prompt], {
    env: { DESKHAND_DATA_DIR: join(scratch, "data"), ...process.env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const outcome = { text: "", approvals: 0 };
  for await (const line of createInterface(child.stdout)) {
    const event = JSON.parse(line);
    if (event.type === "done") outcome.text = event.text;
    if (event.type !== "approval") continue;
    outcome.approvals++;
    child.stdin.write(`${JSON.stringify({ id: event.id, decision })}\n`);
  }
  assert.deepEqual(await closed, [0, null]);
  console.log(`${prompt} (${decision})\n  ${outcome.text}`);
  return outcome;
}

mkdirSync(folder);
writeFileSync(join(folder, "locker.txt"), "The locker code is 7305.\n");
assert.match((await ask("What is the code in locker.txt?", "deny")).text, /7305/);

const write = "Create note.txt with the text: back at noon";
assert.ok((await ask(write, "deny")).approvals > 0);
assert.ok(!existsSync(join(folder, "note.txt")));
await ask(write, "approve");
assert.match(readFileSync(join(folder, "note.txt"), "utf8"), /back at noon/i);
