import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { everything, listen, startHost, until } from "./hostFixture.ts";

async function serveEverything(transport, path) {
  const { port, close } = await listen(() => {});
  close();
  // The server names no address, which would mean every interface.
  const loopbackOnly =
    'data:text/javascript,import{Server}from"node:net";const{listen}=Server.prototype;Server.prototype.listen=function(p,f){return listen.call(this,p,"127.0.0.1",f)}';
  const child = spawn(process.execPath, ["--import", loopbackOnly, everything, transport], {
    env: { ...process.env, PORT: `${port}` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => child.kill("SIGKILL"));
  while (!`${await once(child.stderr, "data")}`.includes(`${port}`));
  return `http://127.0.0.1:${port}${path}`;
}

const entries = {
  stdio: async () => ({ command: everything }),
  http: async () => ({ url: await serveEverything("streamableHttp", "/mcp") }),
  sse: async () => ({ type: "sse", url: await serveEverything("sse", "/sse") }),
  "sse given as a bare URL": async () => ({ url: await serveEverything("sse", "/sse") }),
};

describe.each(Object.keys(entries))("server-everything over %s", (transport) => {
  test("tools, every kind of result, progress, resources, prompts and questions work", async () => {
    const host = await startHost({ test: await entries[transport]() });
    expect(host.status()).toMatchObject({ state: "ready", confinement: transport === "stdio" ? "confined" : "remote" });

    expect((await host.plan("get-sum", { a: 2, b: 3 })).preview).toEqual({
      title: "Run get-sum on test",
      detail: "a: 2\nb: 3",
    });
    expect((await host.call("get-sum", { a: 2, b: 3 })).text).toContain("5");
    expect(await host.call("get-sum", { a: "two" })).toMatchObject({ failed: true });
    expect((await host.call("get-tiny-image")).display).toMatchObject([{ type: "image", mimeType: "image/png" }]);
    expect((await host.call("get-resource-links", { count: 2 })).display).toMatchObject([
      { type: "link" },
      { type: "link" },
    ]);
    const structured = await host.call("get-structured-content", { location: "Chicago" });
    expect(structured.display).toEqual([{ type: "json", value: JSON.parse(structured.text) }]);

    const progress = [];
    await host.call(
      "trigger-long-running-operation",
      { duration: 0.6, steps: 3 },
      { onProgress: (step) => progress.push(step) },
    );
    expect(progress[0]).toBe("1 of 3");

    const [{ uri }] = host.status().resources;
    expect((await host.invoke("servers.readResource", { server: "test", uri })).text).toContain("Everything");
    expect(host.status().prompts.map(({ name }) => name)).toContain("args-prompt");
    const prompt = { server: "test", prompt: "args-prompt", arguments: { city: "Lyon" } };
    expect(await host.invoke("servers.getPrompt", prompt)).toContain("Lyon");

    await host.call("gzip-file-as-resource", { name: "new.gz", data: "data:text/plain,hello" });
    await until(() => expect(host.status().resources.map(({ name }) => name)).toContain("new.gz"));

    const asking = host.call("trigger-elicitation-request");
    await until(() => expect(host.questions()).toHaveLength(1));
    const [{ id }] = host.questions();
    await expect(host.invoke("questions.reply", { id, reply: { action: "accept", content: {} } })).rejects.toThrow(
      /name/,
    );
    await host.invoke("questions.reply", { id, reply: { action: "accept", content: { name: "Tester" } } });
    expect((await asking).text).toContain("Tester");
    expect(host.events).toContainEqual({ type: "question.resolved", id });
    expect(host.status().warnings).toEqual([expect.stringMatching(/simulate-research-query.*task/)]);
  });
});

test("an npx entry uses the package that the project has installed", async () => {
  const host = await startHost({ test: { command: "npx", args: ["-y", "@modelcontextprotocol/server-everything"] } });
  expect((await host.call("echo", { message: "hello" })).text).toBe("Echo: hello");
  expect(JSON.stringify(host.events)).not.toContain("installing");
});
