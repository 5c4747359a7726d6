import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { repository, scratch } from "./hostFixture.ts";

const revision = "2025-11-25";
const suite = join(repository, "node_modules/@modelcontextprotocol/conformance");
const requirements = readFileSync(join(suite, "requirements", `${revision}.yaml`), "utf8");
const scenarios = /^client:\n((?: +- .*\n)+)/m.exec(requirements)[1].match(/\S+$/gm);

test(`the conformance suite requires 18 scenarios of a client for ${revision}`, () => {
  expect(scenarios).toHaveLength(18);
});

// One at a time: the suite itself would start every client at once, and one scenario measures a delay.
test.each(scenarios)("conformance: %s", async (scenario) => {
  // The suite's mocks listen on every interface, so it gets a network that has only loopback.
  const isolated = ["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"];
  const node = [process.execPath, "--import", "data:text/javascript,process.defaultApp=true"];
  const client = `"${process.execPath}" "${join(import.meta.dirname, "conformanceClient.ts")}"`;
  const run = ["client", "--command", client, "--scenario", scenario, "--spec-version", revision, "--timeout", "50000"];
  const command = [...isolated, ...node, join(suite, "dist/index.js"), ...run];
  const { stdout, stderr } = await promisify(execFile)("bwrap", command, { cwd: scratch() });
  expect(stdout + stderr).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
});
