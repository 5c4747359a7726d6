import { z } from "zod";
import type { Endpoint } from "./connectEndpoint.ts";

export type ServerKind = "llama-server" | "vllm" | "ollama" | "other";

/** Without `final`, asking again later may tell more: the server was down, or had not loaded the model. */
export type ServerFacts = { kind: ServerKind; contextSize: number; final: boolean };

const assumedContextSize = 8192;
/** Ollama's smallest default. It cuts a longer prompt without saying so. */
const ollamaContextSize = 4096;

const size = z.number().int().positive().nullish();
const entrySchema = z.object({
  id: z.string().optional(),
  name: z.string().optional(),
  owned_by: z.string().nullish(),
  max_model_len: size,
  context_length: size,
  loaded_context_length: size,
});
const listSchema = z.object({ data: z.array(entrySchema) });
const ollamaSchema = z.object({ models: z.array(entrySchema) });
const propsSchema = z.object({ default_generation_settings: z.object({ n_ctx: size }) });

/** OpenAI's API has no field for the context size, so each server tells it in its own place. Never rejects. */
export async function discoverServer(endpoint: Endpoint, name: string, stop?: AbortSignal): Promise<ServerFacts> {
  const signal = AbortSignal.any([AbortSignal.timeout(5000), ...(stop ? [stop] : [])]);
  const named = (entry: z.infer<typeof entrySchema>): boolean =>
    [name, `${name}:latest`].includes(entry.id ?? entry.name ?? "");
  const facts = (kind: ServerKind, contextSize: number | null | undefined, final: boolean): ServerFacts => ({
    kind,
    contextSize: contextSize ?? assumedContextSize,
    final: final && !signal.aborted,
  });

  const answer = await endpoint.look("models", signal);
  const list = listSchema.safeParse(answer).data?.data;
  if (!list) return facts("other", undefined, answer !== undefined);
  if (list[0]?.owned_by === "llamacpp") {
    const size = propsSchema.safeParse(await endpoint.look("../props", signal)).data?.default_generation_settings.n_ctx;
    return facts("llama-server", size, true);
  }
  const entry = list.find(named);
  const listedSize = entry?.max_model_len ?? entry?.context_length;
  if (listedSize) return facts(entry?.owned_by === "vllm" ? "vllm" : "other", listedSize, true);

  const running = ollamaSchema.safeParse(await endpoint.look("../api/ps", signal)).data?.models;
  if (running) {
    const size = running.find(named)?.context_length;
    return facts("ollama", size ?? ollamaContextSize, Boolean(size));
  }
  const studio = listSchema.safeParse(await endpoint.look("../api/v0/models", signal)).data?.data.find(named);
  return facts("other", studio?.loaded_context_length, !studio || Boolean(studio.loaded_context_length));
}
