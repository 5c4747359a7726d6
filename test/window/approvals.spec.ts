import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./desk.ts";

const writing = (path, content = "new\n") => ({ calls: [["write_file", { path, content }]] });

test.beforeEach(({ desk }) => desk.setUp());

test("a write is denied with a note, edited, approved and undone", async ({ desk }) => {
  const { page } = desk;
  const content = "# Trip\n\n- Book the train\n- Pack the charger\n";
  await desk.ask("Start a list for my trip", writing("list.md", content), writing("notes/trip.md", content), {});
  await expect(desk.dialog().getByRole("heading")).toContainText("list.md");
  await expect(desk.dialog().locator(".added")).toHaveCount(4);
  await expect(desk.dialog()).not.toContainText('"path"');
  await desk.button("Raw JSON").click();
  await expect(desk.dialog()).toContainText('"path": "list.md"');
  await desk.button("Deny with a note").click();
  await page.keyboard.type("Put it under notes");
  await desk.checkScreen("approval-note");
  await page.keyboard.press("Enter");

  await expect(desk.dialog().getByRole("heading")).toContainText("notes/trip.md");
  expect(JSON.stringify(desk.model.requests.at(-1))).toContain("Put it under notes");
  await desk.button("Edit arguments").click();
  await page.getByLabel("path", { exact: true }).fill("notes/journey.md");
  await desk.checkScreen("approval-edit");
  await desk.button("Preview again").click();
  await expect(desk.dialog().getByRole("heading")).toContainText("notes/journey.md");
  expect(readdirSync(desk.folder)).toEqual([]);
  await desk.button("Approve").click();
  await expect(desk.transcript()).toContainText("1 change to your files");
  expect(desk.read("notes/journey.md")).toBe(content);
  await desk.checkScreen("record");

  desk.write("notes/journey.md", "changed by hand\n");
  await desk.button("Undo").click();
  await expect(desk.dialog()).toContainText("journey.md");
  await desk.checkScreen("undo-conflict");
  expect(desk.read("notes/journey.md")).toBe("changed by hand\n");
  await desk.button("Undo anyway").click();
  await expect(desk.transcript()).toContainText("1 change undone");
  expect(desk.read("notes/journey.md")).toBeNull();

  await desk.menu("settings");
  await desk.button("Permissions").click();
  await expect(page.getByText("Denied · “Put it under notes”")).toBeVisible();
  await desk.checkScreen("permissions");
  await desk.button("Revoke work").click();
  await expect(desk.button("Revoke work")).toBeHidden();
  expect((await desk.invoke("app.snapshot")).value.grants).toEqual([]);
});

test("twenty renames are one list, each with its own answer, and one undo", async ({ desk }) => {
  const names = Array.from({ length: 20 }, (_, index) => `IMG_${1000 + index}.txt`);
  for (const name of names) desk.write(name, name);
  const calls = names.map((name) => ["move_file", { from: name, to: name.replace("IMG", "holiday") }]);
  await desk.ask("Rename my photos", { calls }, { text: "Done." });
  const rows = desk.dialog().getByRole("listitem");
  await expect(rows).toHaveCount(20);
  await rows.nth(0).getByRole("button", { name: "Approve" }).click();
  await rows.nth(1).getByRole("button", { name: "Deny", exact: true }).click();
  await expect(rows.nth(1)).toContainText("Denied");
  await desk.checkScreen("approval-twenty");
  await desk.button("Approve the other 18").click();
  await expect(desk.transcript()).toContainText("19 changes to your files");
  expect(readdirSync(desk.folder).filter((name) => name.startsWith("IMG"))).toEqual([names[1]]);
  await desk.button("Undo").click();
  await expect.poll(() => readdirSync(desk.folder).sort()).toEqual(names);
});

test("a whole turn works by keyboard alone, and Escape only puts the question off", async ({ desk }) => {
  const { page } = desk;
  const tabTo = async (name) => {
    const target = desk.button(name);
    await expect(target).toBeEnabled();
    for (let presses = 0; presses < 60 && !(await target.evaluate((button) => button.matches(":focus"))); presses++) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
    await page.keyboard.press("Enter");
  };
  const before = "# Plan\n\nVenue: the old library\nDate: 12 May\nGuests: 40\n";
  desk.write("plan.md", before);
  desk.model.says({ calls: [["edit_file", { path: "plan.md", old_line: "12 May", new_line: "19 May" }]] }, {});
  await page.keyboard.type("Move the date in plan.md to 19 May\n");
  await expect(desk.button("Approve")).toBeEnabled();
  await desk.checkScreen("approval");
  await page.keyboard.press("Escape");
  await desk.checkScreen("approval-put-off");
  expect(desk.read("plan.md")).toBe(before);
  await tabTo("Review");
  await tabTo("Approve");
  await expect.poll(() => desk.read("plan.md")).toContain("19 May");
  await tabTo("Undo");
  await expect.poll(() => desk.read("plan.md")).toBe(before);
});

test("stopping at an approval writes nothing, and a window in the background notifies", async ({ desk }) => {
  await desk.app.evaluate(({ BrowserWindow, Notification }) => {
    globalThis.notified = [];
    BrowserWindow.getAllWindows()[0].isFocused = () => false;
    Notification.prototype.show = function () {
      globalThis.notified.push(this.body);
    };
  });
  await desk.ask("Write it down", writing("a.txt"));
  await desk.button("Stop the turn").click();
  await expect(desk.transcript()).toContainText("nothing changed");
  await expect(desk.dialog()).toBeHidden();
  expect(desk.read("a.txt")).toBeNull();
  expect(await desk.app.evaluate(() => globalThis.notified)).toEqual(["An action is waiting for your approval."]);
});

test("a refused path offers to grant its folder", async ({ desk }) => {
  const outside = join(desk.home, "taxes");
  mkdirSync(outside);
  writeFileSync(join(outside, "2024.txt"), "Owed: 311\n");
  const reading = { calls: [["read_file", { path: join(outside, "2024.txt") }]] };
  await desk.ask("What do I owe?", reading, { text: "I cannot read that folder." });
  await desk.turnEnded();
  await desk.checkScreen("refused-path");
  expect(JSON.stringify(desk.model.requests)).not.toContain("Owed");
  await desk.button("Grant “taxes”…").click();
  await desk.checkScreen("grant");
  await desk.button("Grant").click();
  await expect(desk.button("Grant “taxes”…")).toBeHidden();
  desk.model.says(reading, { text: "You owe 311." });
  await desk.button("Retry").click();
  await expect(desk.transcript()).toContainText("You owe 311.");
  expect(JSON.stringify(desk.model.requests.at(-1))).toContain("Owed: 311");
});

test("D10: a long argument is shown whole, and hidden characters are marked", async ({ desk }) => {
  const path = `${`${"a".repeat(99)}/`.repeat(4)}report\u202Etxt.sh`;
  await desk.ask("Save the report", writing(path, "plain\u200Btext\n"), {});
  const title = desk.dialog().getByRole("heading");
  await expect(title).toContainText(path.replace("\u202E", "⟨U+202E⟩"));
  await expect(title).toBeInViewport({ ratio: 1 });
  expect(await title.evaluate((element) => element.scrollWidth <= element.clientWidth)).toBe(true);
  await expect(desk.dialog().locator(".added")).toContainText("plain⟨U+200B⟩text");
  await desk.button("Raw JSON").click();
  expect(await desk.dialog().textContent()).not.toMatch(/[\u202E\u200B]/);
  await desk.checkScreen("approval-hidden");
  await desk.button("Approve").click();
  await expect.poll(() => desk.read(path)).toBe("plain\u200Btext\n");
});

test("D11: Enter sends nothing while an input method is composing", async ({ desk }) => {
  const inputMethod = await desk.app.context().newCDPSession(desk.page);
  await desk.message().focus();
  await inputMethod.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
  await inputMethod.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await inputMethod.send("Input.insertText", { text: "你好" });
  await expect(desk.message()).toHaveValue("你好");
  expect((await desk.invoke("conversations.list")).value).toEqual([]);
  desk.model.says({ text: "你好！" });
  await desk.page.keyboard.press("Enter");
  await expect(desk.transcript()).toContainText("你好！");
  expect(desk.model.requests).toHaveLength(1);
});

test("D11: keys typed as a prompt appears answer nothing", async ({ desk }) => {
  await desk.page.evaluate(() => {
    new MutationObserver(() => {
      const buttons = [...document.querySelectorAll("dialog button")];
      if (buttons.length > 0) globalThis.enabledAtFirst ??= buttons.filter((button) => !button.disabled).length;
    }).observe(document.body, { childList: true, subtree: true });
  });
  await desk.ask("Write it down", writing("a.txt"), {});
  while (!(await desk.button("Approve").isVisible())) await desk.page.keyboard.press("Enter");
  await desk.page.keyboard.type("\n yes\n");
  await expect(desk.button("Approve")).toBeEnabled();
  await desk.page.keyboard.type("\n \n");
  expect(await desk.page.evaluate(() => globalThis.enabledAtFirst)).toBe(0);
  expect((await desk.invoke("approvals.history")).value).toEqual([]);
  expect(desk.read("a.txt")).toBeNull();
  await desk.button("Approve").click();
  await expect.poll(() => desk.read("a.txt")).toBe("new\n");
});

test("D12: killed with a prompt open, the call shows as interrupted and never replays", async ({ desk }) => {
  await desk.ask("Write it down", writing("a.txt"));
  await expect(desk.button("Approve")).toBeEnabled();
  await desk.restart({ kill: true });
  await desk.button("Write it down").click();
  await expect(desk.transcript().locator("summary", { hasText: "a.txt" })).toContainText("Interrupted");
  await expect(desk.dialog()).toBeHidden();
  await desk.checkScreen("interrupted");
  await desk.ask("Write another", writing("b.txt"), {});
  await desk.button("Approve").click();
  await expect(desk.transcript()).toContainText("1 change to your files");
  expect(readdirSync(desk.folder)).toEqual(["b.txt"]);
});
