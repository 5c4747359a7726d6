import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { longPdf } from "../../bench/suites/jobFiles.ts";
import { test } from "./desk.ts";
import { seedConversations } from "./seedConversations.ts";

test.beforeEach(({ desk }) => desk.setUp());

test("a turn shows its look-ups, thinking, calls, table and answer, and the inspector explains it", async ({
  desk,
}) => {
  const { page } = desk;
  desk.write("expenses.csv", "category,amount\nTravel,412.5\nFood,88\nTravel,130\nBooks,42\n");
  const sql = "SELECT category, sum(amount) AS total FROM expenses GROUP BY 1 ORDER BY 2 DESC";
  await desk.ask(
    "What did I spend by category in expenses.csv?",
    { calls: [["read_file", { path: "budget.xlsx" }]] },
    { thinking: "A sum for each category is needed.", calls: [["query_table", { path: "expenses.csv", sql }]] },
    {
      text: "You spent **672.50** in all:\n\n- Travel is the largest, at 542.50\n- Food and books come to 130\n\nThe figures are from `expenses.csv`.",
    },
  );
  await desk.turnEnded();
  await expect(page.getByRole("row", { name: "Travel 542.5" })).toBeVisible();
  await expect(page.locator(".look-up").first()).toBeVisible();
  await expect(page.getByText("A sum for each category")).toBeHidden();
  await expect(page.getByRole("meter")).toHaveAccessibleName(/1,240 of/);
  await desk.checkScreen("conversation");

  await page.getByText("Thought").click();
  await expect(page.getByText("A sum for each category")).toBeVisible();
  await page.locator(".call summary").last().click();
  await expect(page.getByRole("figure", { name: "Arguments" })).toContainText(sql);
  await desk.transcript().getByText("Raw model output").click();
  await desk.checkScreen("call-open");

  await desk.menu("inspector");
  const inspector = page.getByRole("complementary", { name: "Inspector" });
  await inspector.getByText("tools in view").first().click();
  await expect(inspector).toContainText("write_file");
  await expect(inspector.getByRole("heading", { name: "Step 2 Retry" })).toBeVisible();
  await inspector.getByText("Exact prompt").first().click();
  await expect(inspector.getByRole("figure")).toContainText("What did I spend by category");
  await desk.checkScreen("inspector");
  await desk.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(720, 480));
  await expect(page.getByRole("navigation")).toBeHidden();
  await expect(desk.button("Send")).toBeInViewport({ ratio: 1 });
  await desk.checkScreen("narrow");
});

test("a reply streams, survives a look at another conversation, and stops", async ({ desk }) => {
  await desk.ask("Tell a story", { text: "Once upon a **time there", hangs: true });
  await expect(desk.transcript().locator("strong")).toContainText("time");
  await desk.checkScreen("streaming");
  await desk.menu("newConversation");
  await desk.button(/^Tell a story/).click();
  await expect(desk.transcript()).toContainText("Once upon a time");
  await desk.button("Stop").click();
  await desk.turnEnded();
  await expect(desk.transcript()).toContainText("Once upon a");

  await desk.ask("Go on");
  await expect(desk.page.getByRole("alert")).toContainText("The script has run out.");
  await desk.checkScreen("failed");
});

test("a reply that cannot be drawn leaves the rest of the window working", async ({ desk }) => {
  await desk.ask("Nest deeply", { text: `${">".repeat(8000)} deep` });
  await expect(desk.transcript()).toContainText("This cannot be shown");
  await desk.ask("Again", { text: "Plain." });
  await expect(desk.transcript()).toContainText("Plain.");
});

test("edit and resend keeps the earlier branch, and a tool can be required afterwards", async ({ desk }) => {
  await desk.ask("First question", { text: "First answer." });
  await desk.ask("Second question", { text: "Second answer." });
  await expect(desk.transcript()).toContainText("Second answer.");
  await desk.button("Edit and resend").last().click();
  await desk.page.getByLabel("Your message").fill("Better question");
  desk.model.says({ text: "A guess." });
  await desk.button("Resend").click();
  await expect(desk.transcript()).toContainText(/First answer.*Better question.*A guess/);
  await expect(desk.transcript()).not.toContainText("Second");

  desk.write("a.txt", "A fact.\n");
  desk.model.says({ calls: [["read_file", { path: "a.txt" }]] }, { text: "Not a guess." });
  await desk.turnEnded();
  await desk.button("Run again with a tool required").last().click();
  await expect(desk.transcript()).toContainText("Not a guess.");
  expect(desk.model.requests.at(-2).tool_choice).toBe("required");

  for (const answer of ["A guess.", "Second answer."]) {
    await desk.button("Branches").click();
    await desk.button("The conversation before this branch").click();
    await expect(desk.transcript()).toContainText(answer);
  }
  await desk.button("Branches").click();
  await desk.checkScreen("branches");
});

test("conversations are searched, renamed, exported and deleted", async ({ desk }) => {
  const { page } = desk;
  await desk.ask("Weather", { text: "明天的天气很好。" });
  await desk.turnEnded();
  await desk.menu("newConversation");
  await desk.ask("Recipes", { text: "Soup." });
  await desk.menu("search");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.insertText("天气");
  await expect(page.getByRole("navigation").getByRole("listitem")).toHaveText([/Weather.*天气/]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(desk.transcript()).toContainText("明天");
  await desk.checkScreen("search");
  await page.getByRole("searchbox").clear();

  const actions = page.getByRole("main").getByRole("button", { name: "Conversation actions" });
  await actions.press("Enter");
  await desk.checkScreen("menu");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Forecast\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Forecast");

  for (const format of ["Markdown", "JSON"]) {
    const file = join(desk.home, format);
    writeFileSync(file, "");
    await desk.willPick(file);
    await actions.click();
    await desk.button(`Export as ${format}…`).click();
    await expect.poll(() => readFileSync(file, "utf8")).toContain("明天的天气很好。");
  }

  await actions.click();
  await desk.button("Delete…").click();
  await desk.checkScreen("delete");
  await desk.button("Delete").click();
  await expect(page.getByRole("navigation").getByRole("listitem")).toHaveText(["Recipes"]);
});

test("the composer's instructions, mentions, drops and switches reach the model", async ({ desk }) => {
  const { page } = desk;
  const lastRequest = () => JSON.stringify(desk.model.requests.at(-1));
  desk.write("notes/recipe.md", "Two leeks.\n");
  desk.write("dropped.md", "Three eggs.\n");
  await desk.button("Your instructions").click();
  await page.keyboard.type("Answer in rhyme.");
  await desk.checkScreen("instructions");
  await desk.button("Save").click();

  const devTools = await desk.app.context().newCDPSession(page);
  const data = { items: [], files: [join(desk.folder, "dropped.md")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devTools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  await expect(desk.button("Remove dropped.md")).toBeVisible();
  await desk.message().pressSequentially("Read @rec");
  await expect(page.getByRole("option")).toHaveText(["notes/recipe.md"]);
  await desk.checkScreen("mention");
  desk.model.says({ text: "Read." });
  await page.keyboard.press("Enter");
  await expect(desk.message()).toHaveValue("Read notes/recipe.md ");
  await page.keyboard.press("Enter");
  await expect(desk.transcript()).toContainText("Read.");
  for (const text of ["Answer in rhyme.", "Two leeks.", "Three eggs.", "write_file"])
    expect(lastRequest()).toContain(text);

  await desk.button("Auto").click();
  await desk.button("list_folder").waitFor();
  await desk.checkScreen("tool-choice");
  await desk.button("list_folder").click();
  await desk.ask("Pinned", { calls: [["list_folder", { path: "notes" }]] }, { text: "Listed." });
  await expect(desk.transcript()).toContainText("Listed.");
  expect(desk.model.requests.at(-2).tool_choice).not.toEqual(desk.model.requests.at(-1).tool_choice);

  await desk.button("work").click();
  await desk.checkScreen("folders");
  await page.getByRole("switch", { name: /^work/ }).click();
  await page.keyboard.press("Escape");
  await expect(desk.button("No folder")).toBeVisible();
  await desk.ask("Without files", { text: "No files." });
  await expect(desk.transcript()).toContainText("No files.");
  expect(JSON.stringify(desk.model.requests.at(-1).tools)).not.toContain("write_file");
});

test("long lists open at their newest end, mount few rows, and page back to the start", async ({ desk }) => {
  seedConversations(join(desk.home, "data"), { conversations: 250, turnsInLongest: 150 });
  await desk.restart();
  const { page } = desk;
  await desk.button("The long one").click();
  await expect(page.getByText("Answer 149:")).toBeInViewport();
  expect(await page.locator(".item").count()).toBeLessThan(60);
  await expect(async () => {
    await desk.transcript().press("Home");
    await expect(page.getByText("Question 0?")).toBeInViewport({ timeout: 1000 });
  }).toPass();
  await desk.button("Go to the latest").click();
  await expect(page.getByText("Answer 149:")).toBeInViewport();
  await expect(async () => {
    await page.locator(".conversation").last().scrollIntoViewIfNeeded();
    await expect(page.locator(".conversation")).toHaveCount(250, { timeout: 1000 });
  }).toPass();
});

test("a look-up in a long document shows the page that it found", async ({ desk }) => {
  desk.write("Handbook.pdf", await longPdf(200, { 180: "The spare key is kept in locker 47." }));
  await desk.ask("Where is the spare key, according to Handbook.pdf?", { text: "In locker 47." });
  await desk.turnEnded();
  await expect(desk.transcript().getByText("page 180", { exact: true })).toBeVisible();
  await desk.checkScreen("document-page");
});
