import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import type { Model } from "../agent/model.ts";
import { isLoopback } from "../platform/isLoopback.ts";
import { ApiError, errorBody } from "./ApiError.ts";
import { guardRequests } from "./guardRequests.ts";
import { ollamaRoutes } from "./ollamaRoutes.ts";
import { openAiRoutes } from "./openAiRoutes.ts";

export type ServerOptions = {
  /** Asked for each request, so that the model can change while the server runs. */
  model(): Model;
  port: number;
  host: string;
  /** Null lets anyone on this machine in. */
  key: string | null;
  /** Whether any requested name means the one model. */
  anyName: boolean;
};

/** The model with the name that a client asked for, or the only one. */
export type FindModel = (name?: string) => Model;

/** `url` is the base URL for OpenAI clients. `close` aborts the replies in progress. */
export async function startServer(options: ServerOptions): Promise<{ url: string; close(): Promise<void> }> {
  const { port, host, key } = options;
  if (!key && !isLoopback(host)) throw new Error(`Serving on ${host} reaches beyond this machine, so it needs a key.`);

  const findModel: FindModel = (name) => {
    const model = options.model();
    if (options.anyName || !name || [model.name, `${model.name}:latest`].includes(name)) return model;
    throw new ApiError(404, `There is no model named "${name}". This server has "${model.name}".`, "model_not_found");
  };
  const app = new Hono()
    .use(guardRequests(host, key))
    .route("/v1", openAiRoutes(findModel))
    .route("/api", ollamaRoutes(findModel))
    .all("*", ({ req }) => {
      throw new ApiError(404, `There is no ${req.method} ${req.path}. Try POST /v1/chat/completions or /api/chat.`);
    })
    .onError((error, context) => {
      const { status, body } = errorBody(error);
      return context.json(context.req.path.startsWith("/api/") ? { error: body.error.message } : body, status);
    });

  // The window's process also uses the global Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false })).listen(port, host);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "another program is using that port" : error.message;
    throw new Error(`Cannot serve on ${host}, port ${port}: ${cause}.`);
  });
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
