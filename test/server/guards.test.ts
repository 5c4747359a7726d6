import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { messages, serve } from "./serve.ts";

const chat = JSON.stringify({ messages, stream: false });

async function statusOf(url, path, headers, body = chat) {
  const sent = request(new URL(path, url), { method: "POST", headers, agent: false }).on("error", () => {});
  const [response] = await once(sent.end(body), "response");
  sent.destroy();
  return response.statusCode;
}

const chunked = { "transfer-encoding": "chunked" };
const key = { authorization: "Bearer k" };

test.each(["/v1/chat/completions", "/api/chat"])(
  "D8: %s refuses a foreign Host, a foreign Origin and no key",
  async (path) => {
    const { url, model } = await serve(["Hello"]);
    for (const [headers, status] of [
      [{ ...key, host: "site.example" }, 403],
      [{ ...key, host: "localhost.example" }, 403],
      [{ ...key, origin: "https://site.example" }, 403],
      [{ ...key, origin: "http://127.0.0.1:1" }, 403],
      [{ ...key, origin: "null" }, 403],
      [{}, 401],
      [{ authorization: "Bearer kk" }, 401],
    ]) {
      expect(await statusOf(url, path, headers), JSON.stringify(headers)).toBe(status);
    }
    expect(model.requests).toHaveLength(0);
    expect(await statusOf(url, path, { ...key, host: "localhost" })).toBe(200);
  },
);

test("D8: without a key it serves only loopback, and still refuses web pages", async () => {
  await expect(serve([], { key: null, host: "0.0.0.0" })).rejects.toThrow("needs a key");
  const { url } = await serve(["Hello"], { key: null });
  expect(await statusOf(url, "/api/chat", { origin: "https://site.example" })).toBe(403);
  expect(await statusOf(url, "/api/chat", {})).toBe(200);
});

test("refuses a body that is too large or not JSON, and goes on", async () => {
  const { url } = await serve(["Hello"]);
  const path = "/v1/chat/completions";
  expect(await statusOf(url, path, { ...key, "content-length": 17 * 2 ** 20 })).toBe(413);
  expect(await statusOf(url, path, { ...key, ...chunked }, " ".repeat(16 * 2 ** 20 + 1))).toBe(413);
  expect(await statusOf(url, path, key, "{")).toBe(400);
  expect(await statusOf(url, path, { ...key, ...chunked })).toBe(200);
});

test("says when the port is taken", async () => {
  const { url } = await serve([]);
  await expect(serve([], { port: Number(new URL(url).port) })).rejects.toThrow("another program is using that port");
});
