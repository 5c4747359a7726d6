import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  type ElicitRequestParams,
  ElicitRequestSchema,
  ErrorCode,
  McpError,
  ResultSchema,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import type { RunContext, ToolResult } from "../../agent/tool.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Arguments } from "../../protocol/items.ts";
import type { QuestionReply } from "../../protocol/servers.ts";
import type { Redactor } from "../createRedactor.ts";
import type { Asked } from "../openQuestions.ts";
import { safeWebUrl } from "../safeWebUrl.ts";
import { answerSeconds, silenceMinutes, tooLarge } from "./limits.ts";
import { type Listing, listOffers, type Offers } from "./listOffers.ts";
import { readContent } from "./readContent.ts";

export type Connection = {
  list<Kind extends keyof Offers>(kind: Kind): Promise<Listing<Kind>>;
  call(tool: string, input: Arguments, context: RunContext): Promise<ToolResult>;
  readResource(uri: string): Promise<string>;
  getPrompt(name: string, input: Record<string, string>): Promise<string>;
};

export type ConnectionSetting = {
  redactor: Redactor;
  /** Aborting it closes the connection. */
  signal: AbortSignal;
  /** Takes work that closing has to wait for. */
  onClosing(closed: Promise<unknown>): void;
  log(line: string): void;
  ask(asked: Asked, signal: AbortSignal): Promise<QuestionReply>;
  onListChanged(kind: keyof Offers): void;
  /** The server has gone, or can no longer be reached. */
  onLost(error: unknown): void;
};

const timeout = answerSeconds * 1000;
const longestTimer = 2 ** 31 - 1;

export async function connect(transport: Transport, setting: ConnectionSetting): Promise<Connection> {
  const { redactor, log } = setting;
  const capabilities = { elicitation: { form: { applyDefaults: true }, url: {} } };
  const client = new Client({ name: "Deskhand", version: "0.1.0" }, { capabilities });
  let openQuestions = 0;
  /** Each running call's way to start its time limit anew. */
  const calls = new Map<AbortController, () => void>();

  async function ask(request: ElicitRequestParams, signal: AbortSignal): Promise<QuestionReply> {
    const params = redactor.json(request);
    const { message } = params;
    openQuestions++;
    try {
      if (params.mode === "url")
        return await setting.ask({ mode: "url", message, url: safeWebUrl(params.url) }, signal);
      const schema = params.requestedSchema;
      const validate = new AjvJsonSchemaValidator().getValidator(schema as object);
      const defaults = Object.entries(schema.properties).flatMap(([name, field]) =>
        "default" in field ? [[name, field.default]] : [],
      );
      const check = (content: object): string | undefined =>
        validate({ ...Object.fromEntries(defaults), ...content }).errorMessage;
      return await setting.ask({ mode: "form", message, schema, check }, signal);
    } catch (error) {
      log(messageOf(error));
      return { action: "decline" };
    } finally {
      openQuestions--;
      for (const wind of calls.values()) wind();
    }
  }

  client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) => {
    // A question does not say which call it belongs to, so it is withdrawn once all that it could belong to have ended.
    const owners = [...calls.keys()].map((call) => call.signal);
    const orphaned = new AbortController();
    for (const owner of owners)
      owner.addEventListener("abort", () => owners.every(({ aborted }) => aborted) && orphaned.abort());
    return ask(params, AbortSignal.any([signal, orphaned.signal]));
  });
  client.fallbackNotificationHandler = async ({ method, params }) => {
    const kind = /^notifications\/(tools|prompts|resources)\/list_changed$/.exec(method)?.[1];
    if (kind) setting.onListChanged(kind as keyof Offers);
    if (method === "notifications/message")
      log(`${params?.level}: ${typeof params?.data === "string" ? params.data : JSON.stringify(params?.data)}`);
  };

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([
        transport.terminateSession().catch(() => {}),
        new Promise((resolve) => setTimeout(resolve, 500).unref()),
      ]);
    }
    await transport.close();
  }

  setting.signal.throwIfAborted();
  // The SDK's time limit does not cover the opening of a legacy event stream.
  const { promise: gaveUp, reject: giveUp } = Promise.withResolvers<never>();
  const timer = setTimeout(() => giveUp(new McpError(ErrorCode.RequestTimeout, "Request timed out")), timeout);
  setting.signal.addEventListener("abort", () => {
    giveUp(setting.signal.reason);
    setting.onClosing(close());
  });
  await Promise.race([client.connect(transport), gaveUp]).finally(() => clearTimeout(timer));

  let probing = false;
  client.onclose = () => setting.onLost(new McpError(ErrorCode.ConnectionClosed, "Connection closed"));
  client.onerror = (error) => {
    if (setting.signal.aborted) return;
    log(error.message);
    // A legacy stream that reconnects would start a session that was never initialized.
    if (error instanceof SseError || error.message.includes(tooLarge)) return setting.onLost(error);
    if (probing) return;
    // Over HTTP nothing closes when the server goes away or forgets the session.
    probing = true;
    client
      .ping({ timeout })
      .catch((failure: unknown) => !(failure instanceof McpError) && setting.onLost(failure))
      .finally(() => {
        probing = false;
      });
  };

  return {
    list: (kind) => listOffers(client, kind, redactor),

    async call(name, input, { signal, onProgress }) {
      const silence = new AbortController();
      const ended = new AbortController();
      let limit: NodeJS.Timeout | undefined;
      const wind = (): void => {
        clearTimeout(limit);
        limit = setTimeout(() => (openQuestions ? wind() : silence.abort()), silenceMinutes * 60_000);
      };
      // The SDK would send a cancellation even for a call that is long over.
      const stop = (): void => silence.abort("The user stopped the call.");
      signal.throwIfAborted();
      signal.addEventListener("abort", stop);
      calls.set(ended, wind);
      wind();
      try {
        const result = await client.request(
          { method: "tools/call", params: { name, arguments: input } },
          ResultSchema,
          {
            signal: silence.signal,
            timeout: longestTimer,
            onprogress({ progress, total, message }) {
              wind();
              onProgress(
                redactor.text(message ?? (total ? `${progress} of ${total}` : String(progress))).slice(0, 500),
              );
            },
          },
        );
        const { text, display } = readContent(result.content, redactor);
        const value = result.structuredContent && redactor.json(result.structuredContent);
        return {
          text: text || (value ? JSON.stringify(value) : "The tool returned nothing."),
          display: value ? [...display, { type: "json", value }] : display,
          failed: result.isError === true,
        };
      } catch (error) {
        signal.throwIfAborted();
        if (silence.signal.aborted)
          throw new Error(`The server was silent for ${silenceMinutes} minutes, so the call was cancelled.`);
        if (error instanceof UrlElicitationRequiredError) {
          for (const request of error.elicitations.slice(0, 3))
            await ask(request, AbortSignal.any([signal, setting.signal]));
          return {
            text: "The tool did not run: the server first needs the user to finish a step on its web page.",
            failed: true,
          };
        }
        // The server's own refusal is a result. Anything else leaves the outcome unknown.
        if (!(error instanceof McpError) || !client.transport || error.message.includes(tooLarge)) throw error;
        return { text: redactor.text(error.message), failed: true };
      } finally {
        clearTimeout(limit);
        signal.removeEventListener("abort", stop);
        calls.delete(ended);
        ended.abort();
      }
    },

    async readResource(uri) {
      const { contents } = await client.readResource({ uri }, { timeout });
      const { text, display } = readContent(
        contents.map((resource) => ({ type: "resource", resource })),
        redactor,
      );
      if (display.length === contents.length) throw new Error("This resource holds no text, so it cannot be attached.");
      return text;
    },

    async getPrompt(name, input) {
      const { messages } = await client.request(
        { method: "prompts/get", params: { name, arguments: input } },
        ResultSchema,
        { timeout },
      );
      return readContent(Array.isArray(messages) ? messages.map((message) => message?.content) : [], redactor).text;
    },
  };
}
