import { isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { isLoopback } from "../platform/isLoopback.ts";
import { ApiError } from "./ApiError.ts";

/** Keeps out web pages, which reach a local port directly (Origin) or by pointing their own name at it (Host). */
export function guardRequests(listenHost: string, key: string | null): MiddlewareHandler {
  const ownNames = [listenHost, hostname(), `${hostname()}.local`].map((name) => name.toLowerCase());
  const isOwn = (name: string): boolean =>
    isLoopback(name) ||
    (!isLoopback(listenHost) && (ownNames.includes(name) || isIP(name.replace(/^\[|\]$/g, "")) > 0));

  return async ({ req }, next) => {
    const address = URL.parse(`http://${req.header("host") ?? ""}`);
    if (!address || !isOwn(address.hostname)) {
      throw new ApiError(403, "The Host header names another machine. Use this server's own address.", "foreign_host");
    }
    if (![undefined, address.origin].includes(req.header("origin"))) {
      throw new ApiError(403, "Requests from web pages are refused.", "foreign_origin");
    }
    const given = /^Bearer +(.+)$/i.exec(req.header("authorization") ?? "")?.[1] ?? "";
    if (key && !(await timingSafeEqual(key, given))) {
      throw new ApiError(
        401,
        'The key is missing or wrong. Send it as "Authorization: Bearer KEY".',
        "invalid_api_key",
      );
    }
    await next();
  };
}
