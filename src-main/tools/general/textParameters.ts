import type { JsonSchema } from "../../agent/model.ts";

/** The schema of a tool whose parameters are all required strings, from their descriptions by name. */
export function textParameters(descriptions: Record<string, string>): JsonSchema {
  const properties = Object.entries(descriptions).map(([name, description]) => [name, { type: "string", description }]);
  return { type: "object", properties: Object.fromEntries(properties), required: Object.keys(descriptions) };
}
