import { choice, type Rule, sequence, value } from "../grammar/rules.ts";
import { json, membersRule, valueRule } from "../grammar/valueRule.ts";
import type { Shape } from "../shape.ts";

export type ParameterTags = {
  open(name: string): string;
  close: string;
  /** Bare text and the closing tag; its value is the text. */
  text: Rule;
};

/** A Jinja expression for the variable as Python prints it, which is what the model learnt. */
export function asPythonPrints(variable: string): string {
  // The library spells booleans as JavaScript does, and cannot print null.
  return `("True" if ${variable} is true else "False" if ${variable} is false else "None" if ${variable} is none else ${variable})`;
}

/** Arguments written one tag each: strings bare, all else as JSON or as the templates print Python's constants. */
export function taggedParameters(shape: Shape, tags: ParameterTags): Rule {
  function closed(part: Shape): Rule {
    const constants = (pairs: [string, unknown][]): Rule[] =>
      pairs.map(([text, one]) => value(text + tags.close, () => one));
    if (part.enum)
      return choice(...constants(part.enum.map((one) => [typeof one === "string" ? one : json.constant(one), one])));
    // Text comes last, so that it is the reading only of what is nothing else.
    if (part.anyOf)
      return choice(
        ...part.anyOf.toSorted((a, b) => Number(a.type === "string") - Number(b.type === "string")).map(closed),
      );
    if (part.type === "string") return tags.text;
    const asJson = sequence(valueRule(part, json), tags.close);
    if (part.type === "boolean")
      return choice(
        asJson,
        ...constants([
          ["True", true],
          ["False", false],
        ]),
      );
    return part.type ? asJson : choice(asJson, tags.text);
  }

  const { additionalProperties: _, ...named } = shape;
  return membersRule(
    named,
    (name = "", part) =>
      sequence(
        value(tags.open(name), () => name),
        closed(part),
      ),
    "",
  );
}
