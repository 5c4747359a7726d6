import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./desk.ts";
import { repository } from "./launchApp.ts";

const script = join(repository, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** Pastes server-everything's JSON as a user would, and waits until it is ready. */
async function addEverything(desk, whileReviewing = () => {}) {
  await desk.menu("settings");
  await desk.button("MCP servers").click();
  await desk.button("Add a server").click();
  const json = JSON.stringify({ mcpServers: { everything: { command: "node", args: [script] } } });
  await desk.page.getByLabel("Server JSON").fill(json);
  await desk.button("Review").click();
  await expect(desk.dialog()).toContainText(`node ${script}`);
  await whileReviewing();
  await desk.page.getByRole("switch", { name: /^Confine it/ }).click();
  await desk.button("Add and start").click();
  await expect(desk.page.getByText(/^Ready, \d+ tools/)).toBeVisible({ timeout: 90_000 });
}

async function tryTool(desk, name, fields = {}) {
  await desk.button(`Try ${name}`).click();
  for (const [label, value] of Object.entries(fields))
    await desk.dialog().getByLabel(label, { exact: true }).fill(value);
  await desk.button("Run").click();
}

test.beforeEach(({ desk }) => desk.setUp());

test("the panel adds a server, and marks, tries, logs, exports and removes it", async ({ desk }) => {
  const { page } = desk;
  await addEverything(desk, () => desk.checkScreen("server-add"));
  await expect(page.getByText("Unconfined", { exact: true })).toBeVisible();
  const exported = join(desk.home, "servers.json");
  writeFileSync(exported, "");
  await desk.willPick(exported);
  await desk.button("Export…").click();
  await expect.poll(() => readFileSync(exported, "utf8")).toContain(script);
  await desk.button("Open everything").click();
  await page.getByText("Log", { exact: true }).click();
  await expect(page.getByRole("figure")).toContainText("Starting");
  await desk.checkScreen("server");

  await tryTool(desk, "get-sum", { a: "20", b: "22" });
  await desk.button("Approve").click();
  await expect(desk.dialog().getByRole("figure")).toContainText("42");
  await desk.checkScreen("server-try");
  await desk.button("Close").click();

  await page.getByLabel("Mark echo as a read").click();
  await expect(page.getByLabel("Mark echo as a read")).toBeChecked();
  await tryTool(desk, "echo", { message: "unasked" });
  await expect(desk.dialog().getByRole("figure")).toContainText("Echo: unasked");
  await desk.button("Close").click();
  await page.getByRole("switch", { name: "Offer echo" }).click();
  await expect(desk.button("Try echo")).toBeDisabled();

  await desk.button("Remove…").click();
  await desk.button("Remove").click();
  await expect(page.getByText("None yet.")).toBeVisible();
});

test("an imported server is shown before it runs, and its failure has a cause and a remedy", async ({ desk }) => {
  const { page } = desk;
  mkdirSync(join(desk.home, ".cursor"));
  const notes = { command: "no-such-launcher", args: ["--notes"], sandbox: false };
  writeFileSync(join(desk.home, ".cursor/mcp.json"), JSON.stringify({ mcpServers: { notes } }));
  await desk.menu("settings");
  await desk.button("MCP servers").click();
  await desk.button("Add a server").click();
  await expect(page.getByText("no-such-launcher --notes")).toBeVisible();
  await desk.checkScreen("servers-presets");
  await desk.button("Add github").click();
  await expect(page.getByLabel("Personal access token")).toBeVisible();
  await desk.checkScreen("server-preset");
  await desk.button("Cancel").click();
  await desk.button("Fill in a form instead…").click();
  await page.getByLabel("Kind").selectOption("Streamable HTTP");
  await desk.button("Add a header").click();
  await page.getByText("Sign-in details").click();
  await expect(page.getByLabel("Client ID")).toBeVisible();
  await desk.checkScreen("server-remote");
  await desk.button("Cancel").click();
  await desk.button("Add notes").click();
  await expect(page.getByRole("switch", { name: /^Confine it/ })).toBeChecked();
  expect((await desk.invoke("app.snapshot")).value.servers).toEqual([]);
  await desk.button("Add and start").click();
  await desk.button("All servers").click();
  await expect(page.getByText("Failed", { exact: true })).toBeVisible();
  await desk.checkScreen("servers");
  await desk.button("Open notes").click();
  await expect(page.getByRole("alert").locator(".remedy")).not.toBeEmpty();
  await desk.checkScreen("server-failed");
});

test("server-everything's prompts, resources, results, progress and questions work in a conversation", async ({
  desk,
}) => {
  const { page } = desk;
  await addEverything(desk);
  await desk.button("Back to conversations").click();
  const call = async (tool, input = {}) => {
    await desk.button("Auto").click();
    const { name } = (await desk.invoke("tools.list")).value.find((listed) => listed.tool === tool);
    await desk.button(`${name} everything`).click();
    await desk.ask(`Use ${tool}`, { calls: [[name, input]] }, { text: `Used ${tool}.` });
    await desk.button("Approve").click();
  };
  const openLastCall = async () => {
    await desk.turnEnded();
    await page.locator(".call > details > summary").last().click();
  };

  await desk.message().fill("/args");
  await page.getByRole("option", { name: /args-prompt/ }).waitFor();
  await desk.checkScreen("slash");
  await page.keyboard.press("Enter");
  await page.getByLabel("city").fill("Lisbon");
  await desk.button("Insert").click();
  await expect(desk.message()).toHaveValue(/Lisbon/);
  await desk.button("Attach").click();
  await desk.button(/^architecture.md/).click();
  await expect(desk.button("Remove architecture.md")).toBeVisible();
  await desk.ask("Describe this", { text: "Described." });
  await expect(desk.transcript()).toContainText("Described.");
  expect(JSON.stringify(desk.model.requests.at(-1))).toContain("Everything Server");

  await call("get-tiny-image");
  const image = desk.transcript().getByRole("img", { name: "Returned by the tool" });
  await expect.poll(() => image.evaluate((element) => element.naturalWidth)).toBeGreaterThan(0);
  await expect(desk.transcript()).toContainText("Cannot be undone");

  await call("get-resource-links", { count: 1 });
  await openLastCall();
  await expect(page.locator(".display").last()).toContainText("demo://resource");
  await expect(desk.transcript().getByRole("link")).toHaveCount(0);

  await call("get-structured-content", { location: "Chicago" });
  await openLastCall();
  await expect(page.getByRole("figure", { name: "Structured result" })).toContainText("humidity");
  await desk.checkScreen("server-results");

  await call("trigger-elicitation-request");
  await page.getByLabel("String", { exact: true }).fill("A Name");
  await page.getByLabel("Piano").check();
  await page.getByLabel("Titled Single Select Enum (optional)", { exact: true }).selectOption("Wonder Woman");
  await desk.checkScreen("question");
  await desk.button("Send to the server").click();
  await expect(desk.transcript()).toContainText("Used trigger-elicitation-request.");
  expect(JSON.stringify(desk.model.requests.at(-1))).toMatch(/A Name.*Piano.*hero-3/);

  await call("trigger-long-running-operation", { duration: 600, steps: 1200 });
  await expect(page.locator(".call .outcome").last()).toContainText(/\d/);
  await desk.button("Stop").click();
  await expect(page.locator(".call .outcome").last()).toHaveText("Interrupted");
});

test("D7: a server's question opens a web page once accepted, and never a file", async ({ desk }) => {
  const opened = await desk.watchOpenedLinks();
  await addEverything(desk);
  await desk.button("Open everything").click();
  await tryTool(desk, "trigger-url-elicitation", { url: `file://${desk.folder}` });
  await desk.button("Approve").click();
  await expect(desk.dialog().getByRole("figure").or(desk.dialog().getByRole("alert"))).toBeVisible();
  await desk.button("Close").click();

  await tryTool(desk, "trigger-url-elicitation", { url: desk.model.url });
  await desk.button("Approve").click();
  await expect(desk.button("Open in the browser")).toBeEnabled();
  await desk.checkScreen("question-url");
  expect(await opened()).toEqual([]);
  await desk.button("Open in the browser").click();
  await expect.poll(opened).toEqual([desk.model.url]);
});
