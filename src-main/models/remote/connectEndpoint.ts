import { EventSourceParserStream } from "eventsource-parser/stream";
import { RequestError } from "../../agent/model.ts";
import { messageOf } from "../../protocol/errors.ts";
import { jsonOrNull } from "../../protocol/jsonOrNull.ts";
import { type Chunk, chunkSchema } from "./chunkSchema.ts";

export type Endpoint = {
  hostname: string;
  /** The JSON at a path relative to the base URL: null if the server has none there, undefined if it did not answer. */
  look(path: string, signal: AbortSignal): Promise<unknown>;
  /** Throws errors that are fit to show. */
  chat(body: object, signal: AbortSignal): AsyncIterable<Chunk>;
};

export function connectEndpoint(url: string, apiKey: string | undefined): Endpoint {
  const base = URL.parse(url);
  if (!base || !/^https?:$/.test(base.protocol)) {
    throw new Error("The endpoint must be an http or https URL, such as http://localhost:11434/v1.");
  }
  if (base.username || base.password) throw new Error("Give the endpoint's key by itself, not inside the URL.");
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  const { host, hostname, search } = base;

  const send = (path: string, init: RequestInit): Promise<Response> =>
    fetch(new URL(path + search, base), {
      ...init,
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      // Following a redirect could take the conversation to a machine that the user did not choose.
      redirect: "manual",
    });
  const quote = (text: string): string => (apiKey ? text.replaceAll(apiKey, "[key]") : text).slice(0, 500);

  async function* chunks(body: object, signal: AbortSignal): AsyncIterable<Chunk> {
    const response = await send("chat/completions", { method: "POST", body: JSON.stringify(body), signal });
    if (!response.ok || !response.body) {
      const { status } = response;
      const Failure = [400, 413, 422].includes(status) ? RequestError : Error;
      throw new Failure(
        `${host} answered ${status}. ${remedy(status)}${quote(errorText(await response.text()))}`.trim(),
      );
    }
    if (response.headers.get("content-type")?.includes("application/json")) return yield read(await response.text());
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    let any = false;
    for await (const { data } of events) {
      if (data === "[DONE]") return yield { choices: [], done: true };
      any = true;
      yield read(data);
    }
    if (!any) throw new Error(`${host} sent no chat completion. Check that the URL ends in /v1.`);
  }

  function read(data: string): Chunk {
    const chunk = chunkSchema.safeParse(jsonOrNull(data)).data;
    if (!chunk) throw new Error(`${host} sent something that is not a chat completion: ${quote(data)}`);
    if (chunk.error) throw new Error(`${host} failed while answering: ${quote(errorText(data))}`);
    return chunk;
  }

  return {
    hostname,
    look: (path, signal) =>
      send(path, { signal })
        .then(async (response) => (response.status >= 502 ? undefined : jsonOrNull(await response.text())))
        .catch(() => undefined),
    async *chat(body, signal) {
      try {
        yield* chunks(body, signal);
      } catch (error) {
        // This is how fetch reports every failure of the connection.
        if (!(error instanceof TypeError)) throw error;
        const cause = (error.cause as { code?: string } | undefined)?.code ?? messageOf(error.cause ?? error);
        throw new Error(`The connection to ${host} failed (${quote(cause)}). Check that its server is running.`);
      }
    },
  };
}

function remedy(status: number): string {
  if (status === 401 || status === 403) return "Check the API key. ";
  if (status === 404) return "Check the model's name, and that the URL ends in /v1. ";
  return status >= 300 && status < 400 ? "Redirects are not followed: give the final URL. " : "";
}

function errorText(body: string): string {
  const json = jsonOrNull(body) as { error?: { message?: unknown }; message?: unknown } | null;
  const message = json?.error?.message ?? json?.error ?? json?.message;
  return typeof message === "string" ? message : body;
}
