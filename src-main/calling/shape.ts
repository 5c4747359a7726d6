import type { JsonSchema } from "../agent/model.ts";

/** A schema with references, `allOf` and type lists resolved: what the grammar and the model work from. */
export type Shape = {
  /** Absent for "any value". */
  type?: "string" | "number" | "integer" | "boolean" | "null" | "array" | "object";
  anyOf?: Shape[];
  enum?: unknown[];
  items?: Shape;
  minItems?: number;
  maxItems?: number;
  /** Absent on an object that takes any keys. */
  properties?: Record<string, Shape>;
  required?: string[];
  /** The values of keys that `properties` does not name; absent when there can be none. */
  additionalProperties?: Shape;
  description?: string;
  default?: unknown;
  format?: string;
};

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const types = ["string", "number", "integer", "boolean", "null", "array", "object"] as const;
/** Beyond these, a part of a schema is read as "any value" and is left to validation. */
const maxDepth = 12;
const maxNodes = 5000;

/** Nothing is fetched: a remote reference, like a recursive one on its second visit, allows any value. */
export function shapeOf(root: JsonSchema): Shape {
  let nodes = 0;

  function read(schema: unknown, trail: unknown[]): Shape {
    if (!isRecord(schema) || trail.length > maxDepth || ++nodes > maxNodes || trail.includes(schema)) return {};
    const inner = (part: unknown): Shape => read(part, [...trail, schema]);
    const { $ref, allOf, anyOf, oneOf, ...own } = schema;
    const bases = [...(typeof $ref === "string" ? [follow(root, $ref)] : []), ...listOf(allOf)];
    const shape = [...bases.map(inner), readOwn(own, inner)].reduce(merge);
    const options = listOf(anyOf ?? oneOf).map(inner);
    if (options.length === 0) return shape;
    // Alternatives that only say which keys go together leave the object's own shape as it is.
    if (shape.properties) {
      return { ...shape, properties: Object.assign({}, ...options.map((o) => o.properties), shape.properties) };
    }
    const { description, default: fallback, ...shared } = shape;
    return { anyOf: options.map((option) => merge(shared, option)), ...defined({ description, default: fallback }) };
  }

  return read(root, []);
}

function readOwn(schema: JsonSchema, inner: (part: unknown) => Shape): Shape {
  const notes = defined({
    description: typeof schema.description === "string" ? schema.description : undefined,
    default: schema.default,
  });
  const implied = schema.properties ? "object" : schema.items ? "array" : undefined;
  const named = [schema.type ?? implied, schema.nullable === true && schema.type ? "null" : []].flat();
  const options = types.filter((type) => named.includes(type)).map((type) => readTyped(type, schema, inner));
  const values = "const" in schema ? [schema.const] : listOf(schema.enum);
  const [first, second] = options;
  if (values.length > 0 && first?.type !== "array") {
    return { ...defined({ type: second ? undefined : first?.type }), enum: values, ...notes };
  }
  return { ...(second ? { anyOf: options } : first), ...notes };
}

function readTyped(type: Shape["type"], schema: JsonSchema, inner: (part: unknown) => Shape): Shape {
  if (type === "array") {
    const tuple = schema.prefixItems !== undefined || Array.isArray(schema.items);
    const limit = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);
    const limits = defined({ minItems: limit(schema.minItems), maxItems: limit(schema.maxItems) });
    return { type, items: tuple ? {} : inner(schema.items), ...limits };
  }
  if (type !== "object")
    return defined({ type, format: typeof schema.format === "string" ? schema.format : undefined });
  const required = listOf(schema.required).map(String);
  const declared = isRecord(schema.properties) ? schema.properties : undefined;
  const names = [...new Set([...Object.keys(declared ?? {}), ...required])];
  const extra = schema.additionalProperties;
  const open = isRecord(extra) || extra === true || schema.patternProperties || (!declared && extra !== false);
  return defined({
    type,
    properties:
      declared || !open || required.length > 0
        ? Object.fromEntries(names.map((name) => [name, inner(declared?.[name])]))
        : undefined,
    required: required.length > 0 ? required : undefined,
    additionalProperties: open ? inner(extra) : undefined,
  });
}

function merge(base: Shape, over: Shape): Shape {
  const merged = { ...base, ...over };
  if (base.properties && over.properties) {
    merged.properties = { ...base.properties };
    for (const [name, shape] of Object.entries(over.properties)) {
      merged.properties[name] = merge(base.properties[name] ?? {}, shape);
    }
  }
  if (base.required && over.required) merged.required = [...new Set([...base.required, ...over.required])];
  return merged;
}

function follow(root: JsonSchema, reference: string): unknown {
  if (!reference.startsWith("#")) return undefined;
  const steps = reference.split("/").slice(1);
  return steps.reduce<unknown>(
    (at, step) => (at as JsonSchema | undefined)?.[step.replaceAll("~1", "/").replaceAll("~0", "~")],
    root,
  );
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function defined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, field]) => field !== undefined)) as Fields;
}
