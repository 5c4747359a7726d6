import { startOf } from "../agent/contextBudget.ts";
import type { ToolSpec } from "../agent/model.ts";
import type { Arguments } from "../protocol/items.ts";
import { defined, isRecord, type Shape, shapeOf } from "./shape.ts";

/** A tool as the model sees it, and the way between its arguments and the tool's own. */
export type Presented = {
  spec: ToolSpec;
  /** Drops invented parameters and nulls that stand for "left out", and restores the nesting. */
  toOwn(shown: Arguments): Arguments;
  toShown(own: Arguments): Arguments;
};

/** In tokens. */
const maxToolDescription = 120;
const maxParameterDescription = 72;
const maxBriefDescription = 30;

export function present(name: string, tool: ToolSpec): Presented {
  const own = shapeOf(tool.parameters);
  const root: Shape = own.type === "object" ? own : { type: "object", properties: {} };
  const wrapper = wrapperOf(root);
  const inner = wrapper === undefined ? root : (root.properties?.[wrapper] as Shape);
  const { description: _, default: __, ...parameters } = shorten(inner);
  return {
    spec: { name, description: firstSentences(tool.description, maxToolDescription), parameters },
    toOwn(shown) {
      const cleaned = clean(shown, inner) as Arguments;
      return wrapper === undefined ? cleaned : { [wrapper]: cleaned };
    },
    toShown: (input) => (wrapper !== undefined && isRecord(input[wrapper]) ? input[wrapper] : input),
  };
}

/** A shown tool with only the start of its description, and none for its parameters. It takes the same arguments. */
export function inBrief({ name, description, parameters }: ToolSpec): ToolSpec {
  return { name, description: firstSentences(description, maxBriefDescription), parameters: undescribed(parameters) };
}

function undescribed({ description: _, ...shape }: Shape): Shape {
  const properties = Object.entries(shape.properties ?? {}).map(([key, part]) => [key, undescribed(part)]);
  return defined({
    ...shape,
    anyOf: shape.anyOf?.map(undescribed),
    items: shape.items && undescribed(shape.items),
    properties: shape.properties && Object.fromEntries(properties),
  });
}

/** Many servers wrap all parameters in one object; the model is shown what is inside it. */
function wrapperOf({ properties = {}, required }: Shape): string | undefined {
  const [only, another] = Object.entries(properties);
  return only && !another && required?.includes(only[0]) && only[1].properties ? only[0] : undefined;
}

function shorten(shape: Shape, isOptional = false): Shape {
  // Leaving an optional value out says all that null would.
  const options = shape.anyOf?.filter((option) => !(isOptional && option.type === "null"));
  const { anyOf: _, ...rest } = shape;
  if (options?.length === 1) return shorten({ ...options[0], ...rest });
  const properties = Object.entries(shape.properties ?? {}).map(([key, part]) => [
    key,
    shorten(part, !shape.required?.includes(key)),
  ]);
  return defined({
    ...shape,
    anyOf: options?.length ? options.map((option) => shorten(option)) : shape.anyOf,
    items: shape.items && shorten(shape.items),
    properties: shape.properties && Object.fromEntries(properties),
    description: shape.description ? firstSentences(shape.description, maxParameterDescription) : undefined,
    default: shape.default ?? undefined,
  });
}

function firstSentences(description: string, limit: number): string {
  const text = description.replace(/\s+/g, " ").trim();
  const start = startOf(text, limit);
  if (start === text) return text;
  return (start.match(/^.{40,}(?:[.!?](?= )|[。！？])/)?.[0] ?? `${start}…`).toWellFormed();
}

function clean(data: unknown, shape: Shape): unknown {
  if (Array.isArray(data)) return data.map((item) => clean(item, shape.items ?? {}));
  const { properties, required } = shape;
  if (!isRecord(data) || !properties) return data;
  return Object.fromEntries(
    Object.entries(data).flatMap(([key, item]) => {
      const part = Object.hasOwn(properties, key) ? properties[key] : shape.additionalProperties;
      const meansLeftOut =
        item === null && part?.type !== undefined && part.type !== "null" && !required?.includes(key);
      return part && !meansLeftOut ? [[key, clean(item, part)]] : [];
    }),
  );
}
