import type { HonoRequest } from "hono";
import { z } from "zod";
import { ApiError } from "./ApiError.ts";

/** A body that does not fit is a 400 that names the field. */
export async function readBody<Body>(request: HonoRequest, schema: z.ZodType<Body>): Promise<Body> {
  const json: unknown = await request.json().catch((error: unknown) => {
    throw error instanceof SyntaxError ? new ApiError(400, `The body is not JSON: ${error.message}`) : error;
  });
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = z.core.toDotPath(issue?.path ?? []);
  throw new ApiError(400, `${field || "The body"}: ${issue?.message}`, null, field || null);
}
