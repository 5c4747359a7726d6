import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import type { JsonSchema } from "../agent/model.ts";
import type { Arguments } from "../protocol/items.ts";
import { isRecord, shapeOf } from "./shape.ts";

const compiled = new WeakMap<JsonSchema, ValidateFunction>();

function compile(schema: JsonSchema): ValidateFunction {
  // Drafts differ little in what tools use, so every schema is read as draft 7, whichever it declares.
  const { $schema: _draft, $id: _id, ...body } = schema;
  const ajv = new Ajv({
    strict: false,
    allErrors: true,
    validateSchema: false,
    meta: false,
    logger: false,
    unicodeRegExp: false,
  });
  addFormats(ajv);
  try {
    return ajv.compile(body);
  } catch {
    // A remote reference or a foreign pattern must not disable the tool: what can be understood is still checked.
    return ajv.compile(shapeOf(schema));
  }
}

/** Checks arguments against a tool's original schema. The problem is worded for the model. */
export function checkArguments(schema: JsonSchema, input: unknown): { arguments: Arguments } | { problem: string } {
  if (!isRecord(input)) return { problem: "The arguments must be an object." };
  const problem = findProblem(schema, input);
  return problem ? { problem: `Invalid arguments: ${problem}.` } : { arguments: input };
}

export function findProblem(schema: JsonSchema, data: unknown): string | undefined {
  const validate = compiled.get(schema) ?? compile(schema);
  compiled.set(schema, validate);
  return validate(data) ? undefined : [...new Set(validate.errors?.map(describe))].slice(0, 5).join("; ");
}

function describe({ instancePath, message, keyword, params }: ErrorObject): string {
  const at = instancePath.slice(1).replaceAll("/", ".");
  const within = at ? `${at}.` : "";
  if (keyword === "required") return `${within}${params.missingProperty} is missing`;
  if (keyword === "additionalProperties") return `there is no parameter ${within}${params.additionalProperty}`;
  return `${at || "the value"} ${message}${keyword === "enum" ? `: ${JSON.stringify(params.allowedValues)}` : ""}`;
}
