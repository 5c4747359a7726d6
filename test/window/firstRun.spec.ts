import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./desk.ts";
import { environmentFor, repository } from "./launchApp.ts";

const startAnother = (home) => spawn(process.execPath, [repository, "--no-sandbox"], { env: environmentFor(home) });

test("a new user picks an endpoint and the sample folder, and every settings page passes axe", async ({ desk }) => {
  const { page } = desk;
  await expect(desk.button(/^Download/)).toBeVisible();
  await desk.checkScreen("welcome");
  await desk.button("Use a sample folder").click();
  await expect(desk.button(/^Revoke/)).toBeVisible();

  await desk.button("More models and endpoints").click();
  await page.getByLabel("Base URL").waitFor();
  await desk.checkScreen("models-none");
  await page.getByLabel("Another model, by name").fill("not a model");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("hf:");
  await page.getByLabel("Base URL").fill(desk.model.url);
  await page.getByLabel("Model name").fill("scripted");
  await page.keyboard.press("Enter");
  await expect(page.getByText("(on this machine)")).toBeVisible();
  await desk.checkScreen("models-endpoint");

  await desk.button("Web search").click();
  await page.getByRole("radio", { name: /SearXNG/ }).check();
  await page.getByLabel("Address", { exact: true }).fill(desk.model.url);
  await page.keyboard.press("Enter");
  await expect(page.getByText("The search provider was saved.")).toBeVisible();
  expect((await desk.invoke("web.searchProvider")).value).toEqual({ type: "searxng", url: desk.model.url });
  await desk.checkScreen("web-search");

  await desk.menu("doctor");
  await expect(page.getByText("Works", { exact: true }).first()).toBeVisible({ timeout: 120_000 });
  await desk.checkScreen("doctor");

  await desk.button("Back to conversations").click();
  await desk.checkScreen("empty");
  await desk.ask("Hello", { text: "Hello to you." });
  await expect(desk.transcript()).toContainText("Hello to you.");
});

test("the first run offers models on disk, and downloads with progress, cancel and resume", async ({ desk }) => {
  const file = Buffer.concat([Buffer.from("GGUF"), Buffer.alloc(6e6 - 4)]);
  const listing = [
    {
      type: "file",
      path: "tiny-Q4_K_M.gguf",
      size: 6e6,
      lfs: { oid: createHash("sha256").update(file).digest("hex") },
    },
  ];
  const hub = createServer(({ url, headers }, response) => {
    const start = Number(/\d+/.exec(headers.range)?.[0] ?? 0);
    if (!url.includes("Qwen")) response.writeHead(404).end();
    else if (url.includes("/tree/")) response.end(JSON.stringify(listing));
    else if (start > 0) response.writeHead(206).end(file.subarray(start));
    else response.write(file.subarray(0, 2e6));
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  const studio = join(desk.home, ".lmstudio/models/maker/found-GGUF");
  mkdirSync(studio, { recursive: true });
  writeFileSync(join(studio, "found-Q4_K_M.gguf"), file);
  try {
    await desk.restart({ env: { HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` } });
    await expect(desk.button(/^Use .*found/)).toBeVisible();
    await desk.button(/^Download/).click();
    await expect(desk.page.getByRole("progressbar")).not.toHaveAttribute("value", "0");
    await desk.checkScreen("welcome-download");
    await desk.button(/^Cancel/).click();
    await desk.button(/^Resume/).click();
    // It has arrived whole and is chosen, but holds no weights.
    await expect(desk.page.getByRole("alert")).toBeVisible({ timeout: 120_000 });
    expect(readFileSync((await desk.invoke("app.snapshot")).value.model.choice.path).equals(file)).toBe(true);
    await desk.checkScreen("welcome-failed");
  } finally {
    hub.close().closeAllConnections();
  }
});

test("Tab reaches every control of the first run, the conversation and each settings page", async ({ desk }) => {
  const { page } = desk;
  await page.evaluate(() => addEventListener("focusin", ({ target }) => target.toggleAttribute("data-reached", true)));
  const expectAllReached = async () => {
    await expect(page.getByText("Loading…")).toBeHidden({ timeout: 120_000 });
    // The arrow keys, not Tab, move within a radio group.
    const controls = page.locator(":is(button, select, textarea, input:not([type=radio])):enabled:visible, summary");
    for (let presses = 2 * (await controls.count()) + 8; presses > 0; presses--) await page.keyboard.press("Tab");
    expect(
      await controls.evaluateAll((all) =>
        all.filter((control) => !control.matches("[data-reached]")).map((control) => control.outerHTML),
      ),
    ).toEqual([]);
  };
  await expectAllReached();
  await desk.setUp();
  desk.write("a.txt", "A fact.\n");
  await desk.ask("What is in a.txt?", { text: "A fact." });
  await desk.turnEnded();
  await desk.menu("inspector");
  await page.getByRole("complementary").waitFor();
  await expectAllReached();
  await desk.menu("settings");
  for (const name of ["Models", "Permissions", "Web search", "Doctor", "MCP servers", "Add a server"]) {
    await expect(desk.button(name)).toBeEnabled();
    await desk.button(name).press("Enter");
    await expectAllReached();
  }
});

test("a model that is not on this machine is marked so", async ({ desk }) => {
  await desk.setUp();
  const mark = desk.page.getByText("Not on this machine", { exact: true });
  await expect(mark).toBeHidden();
  await desk.invoke("models.choose", { choice: { type: "endpoint", url: desk.model.url, name: "large:cloud" } });
  await expect(mark).toBeVisible();

  desk.write("plan.md", "The secret plan.\n");
  await desk.ask("Summarise plan.md", { text: "A plan." });
  await expect(desk.dialog()).toContainText("Send this conversation to large:cloud");
  await desk.checkScreen("approval-remote");
  expect(desk.model.requests).toEqual([]);
  await desk.button("Approve").click();
  await expect(desk.transcript()).toContainText("A plan.");
});

test("the window's size is remembered, its profile is in the data folder, and a second start ends", async ({
  desk,
}) => {
  await desk.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600));
  await expect.poll(() => desk.page.evaluate(() => outerWidth)).toBe(900);
  await desk.restart();
  expect(await desk.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize())).toEqual([
    900, 600,
  ]);
  expect(await desk.app.evaluate(({ app }) => app.getPath("sessionData"))).toBe(join(desk.home, "data/window"));
  expect(existsSync(join(desk.home, ".config/Deskhand/Preferences"))).toBe(false);
  expect(await once(startAnother(desk.home), "exit")).toEqual([0, null]);
  await expect(desk.button("Skip for now")).toBeVisible();
});

test("a repeated Ctrl+C still closes the workstation before the app ends", async ({ desk }) => {
  const log = join(desk.home, "data/deskhand.db-wal");
  await desk.setUp();
  expect(existsSync(log)).toBe(true);
  const child = desk.app.process();
  const exited = once(child, "exit");
  child.kill("SIGINT");
  setTimeout(() => child.kill("SIGINT"), 3);
  await exited;
  expect(existsSync(log), "SQLite removes its log when the database is closed").toBe(false);
});

test("a damaged database is named and left as it is", async ({ desk }) => {
  const database = join(desk.home, "other/data/deskhand.db");
  const content = "This is no database. ".repeat(500);
  mkdirSync(join(database, ".."), { recursive: true });
  writeFileSync(database, content);
  const child = startAnother(join(desk.home, "other"));
  let output = "";
  child.stderr.on("data", (chunk) => (output += chunk));
  try {
    await expect.poll(() => output).toContain("is damaged");
    expect(child.exitCode, "it waits at its error dialog").toBeNull();
    expect(readFileSync(database, "utf8")).toBe(content);
  } finally {
    child.kill("SIGKILL");
  }
});
