/** Many servers write null for a field that is absent, which the SDK refuses. In a JSON Schema null is a value. */
export function withoutNulls(value: unknown, depth = 3): unknown {
  if (typeof value !== "object" || value === null || depth === 0) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth - 1));
  const fields = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(
    fields.map(([key, inner]) => [key, withoutNulls(inner, key.endsWith("Schema") ? 1 : depth - 1)]),
  );
}
