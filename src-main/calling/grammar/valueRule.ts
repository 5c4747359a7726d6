import type { Shape } from "../shape.ts";
import { character, choice, lazy, optional, type Rule, repeat, sequence, value } from "./rules.ts";

/** How a dialect spells values. Numbers, booleans, null and brackets are JSON's in all of them. */
export type Spelling = {
  string: Rule;
  /** Any key, with its colon; its value is the key. */
  anyKey: Rule;
  key(name: string): string;
  constant(constant: unknown): string;
  comma: string;
  /** The model is used to keys in alphabetical order, so required ones need not come first. */
  sortsKeys?: boolean;
};

const digit = character(/[0-9]/, "0");
const whole = sequence(optional("-"), choice("0", sequence(character(/[1-9]/, "1"), repeat(digit, 0, 20))));
const fraction = sequence(".", repeat(digit, 1, 24));
const exponent = sequence(choice("e", "E"), choice("", "+", "-"), repeat(digit, 1, 3));
const integer = value(whole, Number);
const number = value(sequence(whole, optional(fraction), optional(exponent)), Number);

const escaped = choice(character(/["\\/bfnrt]/, "n"), sequence("u", repeat(character(/[0-9a-fA-F]/, "0"), 4, 4)));
const jsonString = value(
  sequence('"', repeat(choice(character(/[ !#-[\]-\u{10ffff}]/u, " "), sequence("\\", escaped))), '"'),
  (text) => JSON.parse(text),
);

export const json: Spelling = {
  string: jsonString,
  anyKey: sequence(jsonString, ": "),
  key: (name) => `${JSON.stringify(name)}: `,
  constant: spacedJson,
  comma: ", ",
};

/** JSON on one line with a space after commas and colons, as models see it in training. */
export function spacedJson(data: unknown): string {
  return JSON.stringify(data, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
}

const anyValue: Shape = {
  anyOf: [
    { type: "string" },
    { type: "number" },
    { type: "boolean" },
    { type: "null" },
    { type: "array" },
    { type: "object", additionalProperties: {} },
  ],
};

/** Matches every value that fits the shape, and builds it. Limits that are not in a Shape are left to validation. */
export function valueRule(shape: Shape, spelling: Spelling): Rule {
  const constants = (values: unknown[]): Rule =>
    choice(...values.map((one) => value(spelling.constant(one), () => one)));
  const inner = (part: Shape): Rule => lazy(() => valueRule(part, spelling));
  if (shape.enum) return constants(shape.enum);
  if (shape.anyOf) return choice(...shape.anyOf.map(inner));
  switch (shape.type) {
    case "string":
      return spelling.string;
    case "integer":
      return integer;
    case "number":
      return number;
    case "boolean":
      return constants([false, true]);
    case "null":
      return constants([null]);
    case "array": {
      const { minItems = 0, maxItems } = shape;
      const items = listRule(inner(shape.items ?? {}), spelling.comma, minItems, maxItems);
      return value(sequence("[", items, "]"), (_, parts) => parts);
    }
    case "object": {
      const member = (name: string | undefined, part: Shape): Rule =>
        sequence(name === undefined ? spelling.anyKey : value(spelling.key(name), () => name), inner(part));
      return sequence("{", membersRule(shape, member, spelling.comma, spelling.sortsKeys), "}");
    }
    default:
      return valueRule(anyValue, spelling);
  }
}

export function listRule(item: Rule, separator: string, min: number, max = Number.POSITIVE_INFINITY): Rule {
  if (max === 0) return sequence();
  const some = sequence(item, repeat(sequence(separator, item), min - 1, max - 1));
  return min > 0 ? some : optional(some);
}

/**
 * An object's members, built into the object: the required ones in order, so that their keys are forced, then any of
 * the others, once each, in any order. `member` builds a key and a value; it is given no name for a free key.
 */
export function membersRule(
  shape: Shape,
  member: (name: string | undefined, shape: Shape) => Rule,
  separator: string,
  anyOrder = false,
): Rule {
  function members(left: [string, Shape][], lead: string): Rule {
    return lazy(() => {
      const due = left.find(([name]) => shape.required?.includes(name));
      const options = (due && !anyOrder ? [due] : left).map((entry) =>
        sequence(
          member(...entry),
          members(
            left.filter((other) => other !== entry),
            separator,
          ),
        ),
      );
      const extra = shape.additionalProperties;
      if (extra && !due) options.push(sequence(member(undefined, extra), members(left, separator)));
      const more = sequence(lead, choice(...options));
      return due ? more : options.length > 0 ? optional(more) : sequence();
    });
  }

  return value(members(Object.entries(shape.properties ?? {}), ""), (_, parts) =>
    Object.fromEntries(parts.flatMap((key, index) => (index % 2 ? [] : [[key, parts[index + 1]]]))),
  );
}
