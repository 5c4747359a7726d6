import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { fakeModel } from "./fakeModel.ts";
import { launchApp } from "./launchApp.ts";

async function openDesk() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "deskhand-")));
  const folder = join(home, "work");
  mkdirSync(folder);
  const pageErrors = [];
  const launch = async (env = {}) => {
    const launched = await launchApp(home, { env });
    launched.page.setDefaultTimeout(30_000);
    launched.page.on("pageerror", (error) => pageErrors.push(error.message));
    await launched.page.getByRole("main").waitFor();
    return launched;
  };

  const desk = {
    home,
    folder,
    pageErrors,
    model: await fakeModel(),
    ...(await launch()),
    write(path, content) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    },
    read: (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : null),
    button: (name) => desk.page.getByRole("button", { name, exact: typeof name === "string" }),
    transcript: () => desk.page.getByRole("region", { name: "Transcript" }),
    dialog: () => desk.page.locator("dialog"),
    message: () => desk.page.getByRole("textbox", { name: "Message", exact: true }),
    invoke: (name, input = {}) => desk.page.evaluate(([name, input]) => deskhand.invoke(name, input), [name, input]),
    menu: (id) => desk.app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id),

    /** Skips the first run, with the fake model chosen and the work folder granted. */
    async setUp() {
      await desk.invoke("models.choose", { choice: { type: "endpoint", url: desk.model.url, name: "scripted" } });
      await desk.invoke("grants.add", { path: folder, writable: true });
      await desk.button("Start").click();
    },
    async ask(text, ...replies) {
      desk.model.says(...replies);
      await desk.message().fill(text);
      await expect(desk.button("Send")).toBeEnabled();
      await desk.message().press("Enter");
      await expect(desk.transcript().getByText(text).last()).toBeVisible();
    },
    turnEnded: (timeout = 30_000) => expect(desk.button("Send")).toBeAttached({ timeout }),

    /** Stands in for the person at the system's file dialogs, which Playwright cannot reach. */
    willPick: (path) =>
      desk.app.evaluate(({ dialog }, path) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: path });
      }, path),
    /** Returns a reader of the addresses that the app has handed to the system since. */
    async watchOpenedLinks() {
      await desk.app.evaluate(({ shell }) => {
        globalThis.opened = [];
        shell.openExternal = async (url) => void globalThis.opened.push(url);
      });
      return () => desk.app.evaluate(() => globalThis.opened);
    },

    /** Runs axe in both colour schemes. With DESKHAND_SCREENSHOTS set, also saves a picture of each there. */
    async checkScreen(name) {
      const { page } = desk;
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        const pictures = process.env.DESKHAND_SCREENSHOTS;
        if (pictures) await page.screenshot({ path: join(pictures, `${name}-${colorScheme}.png`) });
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
        );
        expect.soft(found, `axe on ${name}, ${colorScheme}`).toEqual([]);
      }
    },

    async restart({ kill = false, env = {} } = {}) {
      const child = desk.app.process();
      if (kill) await Promise.all([once(child, "exit"), child.kill("SIGKILL")]);
      else await desk.app.close();
      Object.assign(desk, await launch(env));
    },
  };
  return desk;
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  desk: async ({}, use) => {
    const desk = await openDesk();
    await use(desk);
    await desk.app.close();
    desk.model.close();
    rmSync(desk.home, { recursive: true, force: true, maxRetries: 5 });
    expect(desk.pageErrors).toEqual([]);
  },
});
