import { Ollama } from "ollama";
import OpenAI from "openai";
import { onTestFinished } from "vitest";
import { startServer } from "../../src-main/server/startServer.ts";
import { scriptedModel } from "../support/scriptedModel.ts";

export const messages = [{ role: "user", content: "Hi" }];
const parameters = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
export const tools = [{ type: "function", function: { name: "weather", description: "Weather", parameters } }];
export const twoCalls = [
  ["weather", { city: "Oslo" }],
  ["weather", { city: "Rome" }],
];

export function clientsOf(url, key) {
  return {
    openai: new OpenAI({ baseURL: url, apiKey: key, maxRetries: 0 }),
    ollama: new Ollama({ host: new URL(url).origin, headers: { authorization: `Bearer ${key}` } }),
  };
}

/** The server over a scripted model, with both official clients. */
export async function serve(script, options) {
  const model = scriptedModel(script);
  const server = await startServer({
    model: () => model,
    port: 0,
    host: "127.0.0.1",
    key: "k",
    anyName: true,
    ...options,
  });
  onTestFinished(server.close);
  return { ...server, ...clientsOf(server.url, "k"), model };
}
