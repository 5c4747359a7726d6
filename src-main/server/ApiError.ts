import type { ContentfulStatusCode } from "hono/utils/http-status";
import { RequestError } from "../agent/model.ts";
import { messageOf } from "../protocol/errors.ts";

export class ApiError extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string | null;
  readonly param: string | null;

  constructor(status: ContentfulStatusCode, message: string, code: string | null = null, param: string | null = null) {
    super(message);
    this.status = status;
    this.code = code;
    this.param = param;
  }
}

type ErrorBody = { error: { message: string; type: string; param: string | null; code: string | null } };

/** Any failure in OpenAI's shape. */
export function errorBody(error: unknown): { status: ContentfulStatusCode; body: ErrorBody } {
  const { status, message, param, code } =
    error instanceof ApiError ? error : new ApiError(error instanceof RequestError ? 400 : 500, messageOf(error));
  const type = status >= 500 ? "server_error" : "invalid_request_error";
  return { status, body: { error: { message, type, param, code } } };
}
