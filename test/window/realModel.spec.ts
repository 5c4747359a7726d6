import { createReadStream, readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./desk.ts";

const modelFile = process.env.DESKHAND_TEST_MODEL;
const slow = { timeout: 600_000 };

test.beforeAll(() => expect(modelFile, "DESKHAND_TEST_MODEL names a GGUF file").toBeTruthy());

test("the main job: read, deny a write, approve it, restart, and find the conversation whole", async ({ desk }) => {
  test.setTimeout(1_800_000);
  desk.write("meeting.txt", "The team meeting is on Thursday in room 214.\n");
  await desk.willPick(modelFile);
  await desk.button("Choose a GGUF file…").click();
  await expect(desk.button("Start")).toBeVisible();
  await desk.willPick(desk.folder);
  await desk.button("Grant a folder…").click();
  await desk.button("Grant").click();
  await desk.checkScreen("welcome-done");
  await desk.button("Start").click();

  await desk.ask("According to meeting.txt, which room is the meeting in?");
  await desk.turnEnded(slow.timeout);
  await expect(desk.transcript().locator(".markdown").last()).toContainText("214");

  await desk.ask("Create a file named todo.txt containing: buy milk");
  await expect(desk.dialog()).toContainText("todo.txt", slow);
  // Whatever else the model proposes after a refusal is refused too.
  await expect(async () => {
    if (await desk.dialog().isVisible()) await desk.button(/^Deny( all \d+)?$/).click();
    await desk.turnEnded(2000);
  }).toPass(slow);
  expect(readdirSync(desk.folder)).toEqual(["meeting.txt"]);

  await desk.ask("Create a file named shopping.txt containing: buy bread");
  await expect(desk.dialog()).toContainText("shopping.txt", slow);
  expect(desk.read("shopping.txt")).toBeNull();
  await desk.button("Approve").click();
  await desk.turnEnded(slow.timeout);
  expect(desk.read("shopping.txt")).toMatch(/buy bread/i);

  await desk.ask("add jam to it too");
  await expect(desk.dialog()).toContainText("shopping.txt", slow);
  await desk.button("Approve").click();
  await desk.turnEnded(slow.timeout);
  expect(desk.read("shopping.txt")).toMatch(/buy bread.*jam/is);
  await desk.checkScreen("real-model");
  await desk.page.getByTitle("Model", { exact: true }).click();
  await expect(desk.page.getByRole("dialog", { name: "Model" })).toContainText(/Memory.*GB.*GPU/);
  await desk.checkScreen("model-picker");

  const shown = () => desk.transcript().locator(".item").allTextContents();
  const before = await shown();
  await desk.restart();
  await desk.button(/^According to meeting.txt/).click();
  await expect.poll(shown).toEqual(before);
  expect(before.join()).toMatch(/214.*todo.txt.*Denied.*1 change to your files/s);
});

test("C7: a cut-off GGUF is named as the cause, and the window and the conversation go on", async ({ desk }) => {
  await desk.setUp();
  await desk.ask("Hello", { text: "Before the bad file." });
  await desk.turnEnded();
  const cutOff = join(desk.home, "cut-off.gguf");
  await writeFile(cutOff, createReadStream(modelFile, { end: 30_000_000 }));
  await desk.willPick(cutOff);
  await desk.page.getByTitle("Model", { exact: true }).click();
  await desk.button("Choose a GGUF file…").click();
  await expect(desk.page.getByRole("alert")).toContainText(/cut off|incomplete|damaged/, slow);
  await desk.checkScreen("model-failed");

  await desk.invoke("models.choose", { choice: { type: "endpoint", url: desk.model.url, name: "scripted" } });
  await desk.ask("Still there?", { text: "After the bad file." });
  await expect(desk.transcript()).toContainText(/Before the bad file.*After the bad file/);
});
