import fc, { type Arbitrary } from "fast-check";
import type { JsonSchema } from "../../src-main/agent/model.ts";

type Schema = {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  format?: string;
  pattern?: string;
} & Partial<Record<"minimum" | "maximum" | "minItems" | "maxItems" | "minLength" | "maxLength", number>>;

const formats: Record<string, Arbitrary<string>> = {
  uri: fc.webUrl(),
  email: fc.emailAddress(),
  uuid: fc.uuid(),
  ipv4: fc.ipV4(),
  ipv6: fc.ipV6(),
  date: fc.constant("2024-02-29"),
  "date-time": fc.constant("2024-02-29T08:15:00Z"),
};

/**
 * Values that mostly fit a schema, read here without Deskhand's own reader. They are spelled as the model must
 * spell them: required keys come first, and an optional one is left out instead of null.
 */
export function valuesOf(root: JsonSchema, schema: Schema = root, depth = 0): Arbitrary<unknown> {
  const inner = (part: Schema = {}): Arbitrary<unknown> => valuesOf(root, part, depth + 1);
  const { $ref, properties, required = [], additionalProperties: extra, minimum, maximum, pattern } = schema;
  const options = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (depth > 12) return fc.constant(null);
  if ($ref)
    return inner(
      $ref
        .split("/")
        .slice(1)
        .reduce((at, step) => at[step] as JsonSchema, root),
    );
  if ("const" in schema) return fc.constant(schema.const);
  if (schema.enum?.length) return fc.constantFrom(...schema.enum);
  if (options && !properties) return fc.oneof(...options.map((option) => inner({ type: schema.type, ...option })));
  if (Array.isArray(schema.type)) return fc.oneof(...schema.type.map((type) => inner({ ...schema, type })));
  const range = {
    min: Math.ceil(minimum ?? Math.min(0, maximum ?? 0)),
    max: Math.floor(maximum ?? (minimum ?? 0) + 999),
  };
  switch (schema.type ?? (properties ? "object" : undefined)) {
    case "null":
      return fc.constant(null);
    case "boolean":
      return fc.boolean();
    case "integer":
      return fc.integer(range);
    case "number":
      return fc.double({ ...range, noNaN: true });
    case "string": {
      const { minLength = 0, maxLength = minLength + 12 } = schema;
      const any = fc.string({ unit: "binary", minLength, maxLength: Math.min(maxLength, minLength + 12) });
      return pattern ? fc.stringMatching(new RegExp(pattern)) : (formats[schema.format ?? ""] ?? any);
    }
    case "array": {
      const { minItems: minLength = 0, maxItems = minLength + 2 } = schema;
      return fc.array(inner(schema.items), { minLength, maxLength: Math.min(maxItems, minLength + 2) });
    }
    case "object": {
      if (!properties && extra !== false)
        return fc.dictionary(fc.string(), inner(extra === true ? {} : extra), { maxKeys: 2 });
      const declared = Object.keys(properties ?? {});
      const names = [...new Set([...declared.filter((name) => required.includes(name)), ...required, ...declared])];
      const isKept = ([name, value]: [string, unknown]): boolean => value !== null || required.includes(name);
      return fc
        .record(Object.fromEntries(names.map((name) => [name, inner(properties?.[name])])), { requiredKeys: required })
        .map((record) => Object.fromEntries(Object.entries(record).filter(isKept)));
    }
    default:
      return fc.jsonValue({ maxDepth: 1 });
  }
}
