import { join } from "node:path";
import { expect, test } from "vitest";
import { configsOf, everything, presetConfig, scratch } from "./hostFixture.ts";
import { mockGitHub, servePage, startPostgres } from "./realServices.ts";
import { openStation } from "./stationFixture.ts";

const open = () => openStation({ modelChoice: { type: "local", path: process.env.DESKHAND_TEST_MODEL } });

async function openWithPreset(id, env = {}) {
  const station = open();
  await station.add(await presetConfig(station.invoke, id, env));
  return station;
}

function expectAnswered({ calls, answer, story }, tool, fact) {
  expect(calls, story).toContainEqual(expect.objectContaining({ tool: expect.stringMatching(tool), status: "ok" }));
  expect(answer, story).toMatch(fact);
}

test("the model calls a tool of server-everything and answers from its result", async () => {
  const station = open();
  await station.add(configsOf({ everything: { command: everything } })[0]);
  expectAnswered(await station.ask("Get the sum of 48213 and 31907."), /^get-sum$/, /80,?120/);
});

test("the model reads a file through the filesystem server", async () => {
  const folder = scratch({ "door.txt": "The door code is 7341.\n" });
  const station = open();
  await station.invoke("grants.add", { path: folder, writable: false });
  await station.add(await presetConfig(station.invoke, "filesystem"));
  // With the folder off for the conversation, the built-in file tools are absent.
  const turn = await station.ask(`Read the text file ${join(folder, "door.txt")} and tell me the door code.`, {
    foldersOff: [folder],
  });
  expectAnswered(turn, /^read_/, /7341/);
});

test("the model stores a fact in the memory server and finds it in another conversation", async () => {
  const station = await openWithPreset("memory");
  const stored = await station.ask(
    "Create an entity in the knowledge graph: Biscuit, a cat, with the observation 'likes tuna'.",
  );
  expect(stored.calls, stored.story).toContainEqual(expect.objectContaining({ tool: "create_entities", status: "ok" }));
  expectAnswered(
    await station.ask("Search the knowledge graph for Biscuit. What does Biscuit like?"),
    /_nodes$|^read_graph$/,
    /tuna/i,
  );
});

test("the model opens a page in the browser", async () => {
  const page = await servePage();
  const station = await openWithPreset("browser");
  expectAnswered(
    await station.ask(`Navigate the browser to ${page.url} and tell me the page's title.`),
    /^browser_navigate$/,
    /Harbour Library/i,
  );
});

test("the model queries PostgreSQL, which refuses its write", async () => {
  const database = await startPostgres();
  const station = await openWithPreset("postgres", { DATABASE_URL: database.url });
  expectAnswered(
    await station.ask("Query the database: what is the price in the products table where name is 'kettle'?"),
    /^query$/,
    /37/,
  );
  const write = await station.ask("Run this SQL query: DELETE FROM products");
  expect(write.calls, write.story).toContainEqual(
    expect.objectContaining({ status: "error", result: expect.stringContaining("read-only") }),
  );
  expect(database.query("SELECT count(*) FROM products")).toBe("3");
});

test("the model lists recent issues through the GitHub server", async () => {
  const github = await mockGitHub("ghp_sample0123456789");
  const station = open();
  await station.add(configsOf({ github: { ...github.entry, sandbox: { network: true } } })[0]);
  const turn = await station.ask("List the recent issues of the GitHub repository acme/lamp.");
  expectAnswered(turn, /^list_issues$/, /flickers/i);
  expect(turn.answer, "an issue that the server never gave").not.toMatch(/^2\. /m);
});
