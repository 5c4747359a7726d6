import { randomBytes } from "node:crypto";
import type { Embed, Model } from "../agent/model.ts";
import { dependableModel } from "../calling/dependableModel.ts";
import { startServer } from "../server/startServer.ts";
import type { ModelHost } from "./openModelHost.ts";

export type ServeOptions = {
  port: number;
  /** Loopback when absent. */
  host?: string;
  /** Generated when absent or empty. Null means no key, which is allowed only on loopback. */
  key?: string | null;
  /** Whether any requested name means the current model. */
  anyName: boolean;
};

/** Serves whichever model is current. `url` is the base URL for OpenAI clients; `key` is empty when there is none. */
export async function serveModels(
  models: Pick<ModelHost, "current" | "embed">,
  { port, host = "127.0.0.1", key: givenKey, anyName }: ServeOptions,
): Promise<{ url: string; key: string; close(): Promise<void> }> {
  const key = givenKey === null ? null : givenKey || `dh-${randomBytes(24).toString("base64url")}`;
  // Kept between requests, since it remembers the tools that it has seen.
  let served: { plain: Model; embed: Embed | undefined; dependable: Model } | undefined;

  function model(): Model {
    const plain = models.current();
    const { embed } = models;
    if (served?.plain !== plain || served.embed !== embed)
      served = { plain, embed, dependable: dependableModel(plain, { embed }) };
    return served.dependable;
  }

  return { ...(await startServer({ model, port, host, key, anyName })), key: key ?? "" };
}
