import type { Model } from "../../agent/model.ts";
import { isLoopback } from "../../platform/isLoopback.ts";
import { chatRequestBody } from "./chatRequestBody.ts";
import { connectEndpoint } from "./connectEndpoint.ts";
import { discoverServer, type ServerFacts } from "./discoverServer.ts";
import { readReply } from "./readReply.ts";

/** Any OpenAI-compatible endpoint as a model. Nothing is sent before first use. Throws if `url` is not usable. */
export function openRemoteModel({ url, name, apiKey }: { url: string; name: string; apiKey?: string }): Model {
  const endpoint = connectEndpoint(url, apiKey);
  let settled: ServerFacts | undefined;

  async function facts(signal?: AbortSignal): Promise<ServerFacts> {
    const found = settled ?? (await discoverServer(endpoint, name, signal));
    if (found.final) settled = found;
    return found;
  }

  return {
    name,
    // A local Ollama forwards its "cloud" models to ollama.com.
    onThisMachine: isLoopback(endpoint.hostname) && !/[-:]cloud$/i.test(name),
    contextSize: async () => (await facts()).contextSize,
    async generate(request, onDelta, signal) {
      const body = chatRequestBody(name, request, (await facts(signal)).kind);
      const reply = await readReply(endpoint.chat(body, signal), request, onDelta, signal);
      return { ...reply, prompt: JSON.stringify(body, null, 2) };
    },
  };
}
