import { isDeepStrictEqual } from "node:util";
import type { Model, ToolSpec } from "../../agent/model.ts";
import type { Arguments } from "../../protocol/items.ts";
import type { ModelCheck } from "../../protocol/models.ts";
import { recommendedModels } from "./catalogue.ts";

function tool(name: string, description: string, properties: Record<string, object>): ToolSpec {
  return { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } };
}

const tools = [
  tool("get_weather", "Get the weather in a city.", { city: { type: "string", description: "The city's name." } }),
  tool("set_timer", "Start a timer.", { minutes: { type: "integer", description: "How long it runs." } }),
];

const cases: { request: string; calls: [string, Arguments][] }[] = [
  { request: "What is the weather in Oslo?", calls: [["get_weather", { city: "Oslo" }]] },
  { request: "Set a timer for 12 minutes.", calls: [["set_timer", { minutes: 12 }]] },
  { request: "Do I need an umbrella in Lima today?", calls: [["get_weather", { city: "Lima" }]] },
  { request: "Write two sentences about bees.", calls: [] },
];

const slowTokensPerSecond = 5;

/** A few short requests that show whether a model calls tools at all, and how fast it writes. No tool runs. */
export async function checkModel(model: Model, signal: AbortSignal): Promise<ModelCheck> {
  let passed = 0;
  for (const { request, calls } of cases) {
    const messages = [{ role: "user" as const, text: request }];
    const reply = await model.generate({ messages, tools, toolChoice: "auto", maxTokens: 60 }, () => {}, signal);
    signal.throwIfAborted();
    const made = reply.calls.map((call) => [call.name, call.arguments]);
    if (isDeepStrictEqual(made, calls)) passed++;
  }
  const tokensPerSecond = await measureWriting(model, signal);
  const [usual, quick] = recommendedModels;
  let advice: string | undefined;
  if (passed < cases.length - 1)
    advice = `This model often gets tool calls wrong. Try a larger one, such as ${usual.name}.`;
  else if (tokensPerSecond > 0 && tokensPerSecond < slowTokensPerSecond) {
    advice = `This model is slow on this machine. Try a smaller one, such as ${quick.name}.`;
  }
  return { passed, total: cases.length, tokensPerSecond, advice };
}

/** Timed from the first piece of text, which leaves out loading and reading the prompt. Zero when nothing was streamed. */
async function measureWriting(model: Model, signal: AbortSignal): Promise<number> {
  const times: number[] = [];
  const messages = [{ role: "user" as const, text: "Describe a walk through a forest." }];
  const request = { messages, tools: [], toolChoice: "none" as const, maxTokens: 32 };
  const { usage } = await model.generate(request, () => times.push(performance.now()), signal);
  signal.throwIfAborted();
  const seconds = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 1000;
  return seconds > 0 ? Math.round((Math.max(usage.generatedTokens - 1, 0) / seconds) * 10) / 10 : 0;
}
