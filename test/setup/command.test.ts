import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { emptyHome, put } from "../library/support.ts";

const root = join(import.meta.dirname, "../..");

/** The package as npm installs it, around a CLI that reports how it was started. */
async function install() {
  const home = realpathSync(emptyHome());
  const installed = join(home, "my packages/deskhand");
  for (const path of [...manifest.files.filter((file) => !/^(out|docs)/.test(file)), "package.json"]) {
    cpSync(join(root, path), join(installed, path), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(installed, "node_modules"));
  const { fingerprint } = await import(join(installed, "scripts/runtime/ensureBuild.js"));
  put(join(installed, "out/built-from"), fingerprint());
  const cli = `import { readFileSync } from "node:fs";
    if (process.argv[2] === "wait") {
      process.on("SIGTERM", () => process.exit(43));
      setInterval(() => {}, 1000);
      console.log(process.pid);
    } else {
      console.log(JSON.stringify([process.argv.slice(2), process.cwd(), readFileSync(0, "utf8"), process.versions.electron]));
      process.exitCode = 2;
    }`;
  put(join(installed, "out/main/cli.js"), cli);
  mkdirSync(join(home, "bin"));
  symlinkSync(join(installed, manifest.bin.deskhand), join(home, "bin/deskhand"));
  const isOfficial = process.execPath.includes("node_modules/electron/dist");
  const env = { ...process.env, ...(!isOfficial && { ELECTRON_OVERRIDE_DIST_PATH: dirname(process.execPath) }) };
  return { home, installed, command: join(home, "bin/deskhand"), env };
}

test("the command and npm run keep arguments, folder, input, output and exit code", async () => {
  const { home, installed, command, env } = await install();
  const args = ["run", "two words", "$HOME 'quoted' 天氣", ""];
  for (const [program, ...start] of [[command], ["npm", "--prefix", installed, "run", "-s", "deskhand", "--"]]) {
    const { stdout, status } = spawnSync(program, [...start, ...args], {
      cwd: home,
      env,
      input: "typed",
      encoding: "utf8",
    });
    expect([JSON.parse(stdout), status]).toEqual([[args, home, "typed", process.versions.electron], 2]);
  }
});

test("the command becomes the CLI, so signals reach it", async () => {
  const { command, env } = await install();
  const child = spawn(command, ["wait"], { env });
  expect(Number(await once(child.stdout, "data"))).toBe(child.pid);
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([43, null]);
});

test("a step of the set-up runs once among several processes, even after one died holding its lock", async () => {
  const log = put(join(emptyHome(), "log"), "");
  const script = (work) => `
    import { appendFileSync, statSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { ensure } from ${JSON.stringify(join(root, "scripts/runtime/steps.js"))};
    const log = ${JSON.stringify(log)};
    await ensure("step", () => statSync(log).size > 0, async () => { ${work} });`;
  const run = (work) => once(spawn("node", ["--input-type=module", "-e", script(work)]), "exit");
  expect(await run('process.kill(process.pid, "SIGKILL")')).toEqual([null, "SIGKILL"]);
  await Promise.all([1, 2, 3].map(() => run('await setTimeout(300); appendFileSync(log, "x")')));
  expect(readFileSync(log, "utf8")).toBe("x");
});

test("no script makes npm prepare a git URL, which breaks a global install", () => {
  expect(
    Object.keys(manifest.scripts).filter((name) => /^(prepare|prepack|build|(pre|post)?install)$/.test(name)),
  ).toEqual([]);
});
