import type { HonoRequest } from "hono";
import { z } from "zod";
import { messageOf } from "../protocol/errors.ts";
import { ApiError } from "./ApiError.ts";

const maxMebibytes = 16;

/** A body that does not fit is a 400 that names the field. */
export async function readBody<Body>(request: HonoRequest, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await readJson(request));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = z.core.toDotPath(issue?.path ?? []);
  throw new ApiError(400, `${field || "The body"}: ${issue?.message}`, null, field || null);
}

async function readJson(request: HonoRequest): Promise<unknown> {
  const checkSize = (bytes: number): void => {
    if (bytes > maxMebibytes * 2 ** 20) throw new ApiError(413, `A request can hold at most ${maxMebibytes} MiB.`);
  };
  checkSize(Number(request.header("content-length")));
  const chunks: Uint8Array[] = [];
  let received = 0;
  for await (const chunk of request.raw.body?.values({ preventCancel: true }) ?? []) {
    received += chunk.length;
    checkSize(received);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    throw new ApiError(400, `The body is not JSON: ${messageOf(error)}`);
  }
}
