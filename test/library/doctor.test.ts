import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseServerConfigs } from "../../src-main/mcp/parseConfig.ts";
import { pinnedPath, testModel } from "../../src-main/models/library/catalogue.ts";
import { openWorkstation } from "../../src-main/workstation/openWorkstation.ts";
import { emptyHome, gguf, put } from "./support.ts";

function doctor(dataFolder) {
  const cli = join(import.meta.dirname, "../../src-main/cli/main.ts");
  const env = { ...process.env, DESKHAND_DATA_DIR: dataFolder };
  return spawnSync(process.execPath, [cli, "doctor"], { env, encoding: "utf8" });
}

test("the doctor fails with a remedy while there is no model, and passes with one", () => {
  const data = join(emptyHome(), "data");
  expect(doctor(data)).toMatchObject({ status: 1, stdout: expect.stringMatching(/broken +Model.*\n.*--model hf:/) });
  put(pinnedPath(testModel), gguf());
  expect(doctor(data)).toMatchObject({ status: 0, stdout: expect.stringMatching(/ok +Model: smollm2/) });
});

test("a damaged database is reported", () => {
  const data = join(emptyHome(), "data");
  put(join(data, "deskhand.db"), "not a database, ".repeat(100));
  expect(doctor(data)).toMatchObject({ status: 1, stdout: expect.stringMatching(/broken +Data folder.*damaged/) });
});

test("a model that has gone and a server that cannot start each get their cause and a remedy", async () => {
  const home = emptyHome();
  const workstation = openWorkstation({
    dataFolder: join(home, "data"),
    modelChoice: { type: "local", path: join(home, "gone.gguf") },
    servers: parseServerConfigs('{"mcpServers": {"lost": {"command": "no-such-program"}}}', { trusted: true }),
  });
  onTestFinished(workstation.close);
  const findings = await workstation.invoke("app.doctor", {});
  const broken = (subject, cause) => ({
    subject,
    state: "broken",
    detail: expect.stringContaining(cause),
    remedy: expect.any(String),
  });
  expect(findings.filter(({ state }) => state === "broken")).toEqual([
    broken("Model", "gone.gguf"),
    broken("Server lost", "no-such-program"),
  ]);
});
