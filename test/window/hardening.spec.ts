import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { expect } from "@playwright/test";
import { test } from "./desk.ts";

let listener: Server;
let address: string;
let received: string[];
test.beforeEach(async ({ desk }) => {
  received = [];
  listener = createServer((request, response) => response.end(String(received.push(request.url))));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  address = `http://127.0.0.1:${listener.address().port}`;
  await desk.setUp();
});
test.afterEach(() => listener.close());

test("D6: images are not loaded, and HTML in replies, results, names and errors is text", async ({ desk }) => {
  const html = `<img src="${address}/html" onerror="document.title='ran'"><script>document.title='ran'</script>`;
  const name = "<img src=x onerror=alert(1)>.txt";
  desk.write(name, html);
  await desk.ask(
    "<b>Look</b>",
    {
      calls: [
        ["read_file", { path: name }],
        ["read_file", { path: "<i>missing<i>.md" }],
      ],
    },
    { text: `**Bold works.** ![chart](${address}/markdown?secret) ![][ref]\n\n${html}\n\n[ref]: ${address}/ref` },
  );
  await desk.turnEnded();
  const transcript = desk.transcript();
  await expect(transcript.locator(".markdown strong")).toHaveText("Bold works.");
  await expect(transcript.locator(".markdown")).toContainText(html);
  await transcript.locator("summary", { hasText: name }).last().click();
  await transcript.locator("summary", { hasText: "<i>missing<i>" }).click();
  await expect(transcript.getByRole("figure", { name: "Result" })).toContainText([html, "<i>missing<i>"]);
  await expect(desk.page.locator("#root").locator("img, script, b, i")).toHaveCount(0);
  await expect(desk.page).toHaveTitle("Deskhand");
  await fetch(`${address}/control`);
  expect(received).toEqual(["/control"]);
});

test("D7: only web and mail links are opened, and only on a click", async ({ desk }) => {
  const opened = await desk.watchOpenedLinks();
  const refused = [`file://${desk.folder}`, "made-up://run", "javascript:alert(1)"];
  const allowed = [`${address}/page`, "mailto:someone@example.org"];
  await desk.ask("Links", { text: [...refused, ...allowed].map((url, index) => `[link ${index}](${url})`).join(" ") });
  await desk.turnEnded();
  await expect(desk.transcript().getByRole("link")).toHaveText(["link 3", "link 4"]);
  await expect(desk.transcript()).toContainText("made-up://run");
  for (const url of refused) expect((await desk.invoke("desktop.openLink", { url })).error).toContain("only http");
  expect(await opened()).toEqual([]);
  for (const link of await desk.transcript().getByRole("link").all()) await link.click();
  await expect.poll(opened).toEqual(allowed);
  expect(received).toEqual([]);
});

test("the page has no Node, network, new windows, permissions or navigation, and its input is checked", async ({
  desk,
}) => {
  const outcome = await desk.page.evaluate(async (address) => {
    document.head.append(Object.assign(document.createElement("script"), { text: "globalThis.inlineRan = true" }));
    return {
      globals: ["require", "process", "inlineRan", "deskhand"].filter((name) => name in globalThis),
      fetched: await fetch(address, { mode: "no-cors" }).then(
        () => true,
        () => false,
      ),
      opened: open(address) !== null,
      permission: await Notification.requestPermission(),
    };
  }, address);
  expect(outcome).toEqual({ globals: ["deskhand"], fetched: false, opened: false, permission: "denied" });
  expect((await desk.invoke("constructor")).error).toContain("no command");
  expect((await desk.invoke("grants.add", { path: 7 })).error).toContain("path");
  expect((await desk.invoke("desktop.copy", { text: 7 })).error).toContain("string");

  const after = await desk.app.evaluate(async ({ BrowserWindow }, address) => {
    const [{ webContents }, ...others] = BrowserWindow.getAllWindows();
    const attempted = new Promise((resolve) => webContents.once("will-frame-navigate", resolve));
    await webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`);
    const { defaultPrevented } = await attempted;
    const fetched = await webContents.session.fetch(address).then(
      () => true,
      () => false,
    );
    return {
      defaultPrevented,
      fetched,
      others: others.length,
      dictionaries: webContents.session.getSpellCheckerLanguages(),
    };
  }, address);
  expect(after).toEqual({ defaultPrevented: true, fetched: false, others: 0, dictionaries: [] });
  expect(received).toEqual([]);
});
