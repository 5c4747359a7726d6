import fc from "fast-check";
import { expect, test } from "vitest";
import { Match } from "../../src-main/calling/grammar/match.ts";
import { json, spacedJson, valueRule } from "../../src-main/calling/grammar/valueRule.ts";
import { present } from "../../src-main/calling/present.ts";
import { shapeOf } from "../../src-main/calling/shape.ts";
import { checkArguments, findProblem } from "../../src-main/calling/validate.ts";

const seeded = { seed: 7, numRuns: 300 };
const start = (schema) => Match.start(valueRule(shapeOf(schema), json));
const object = (properties, required = []) => ({ type: "object", properties, required });

function read(schema, data) {
  const match = start(schema).after(spacedJson(data));
  return match?.canEnd ? match.values().complete[0].value : "refused";
}

const text = fc.string({ unit: "binary", maxLength: 12 });
const leaf = (schema, values) => fc.constant({ schema, values });
/** A schema, with a generator of the values that fit it. */
const { typed } = fc.letrec((tie) => ({
  typed: fc.oneof(
    { maxDepth: 3 },
    leaf({ type: "string" }, text),
    leaf({ type: "integer" }, fc.integer()),
    leaf(
      { type: "number" },
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
    ),
    leaf({ type: ["boolean", "null"] }, fc.constantFrom(true, false, null)),
    leaf({ enum: ["a", "ab", "北京", 1, 12] }, fc.constantFrom("a", "ab", "北京", 1, 12)),
    tie("typed").map(({ schema, values }) => ({
      schema: { type: "array", items: schema },
      values: fc.array(values, { maxLength: 3 }),
    })),
    fc
      .tuple(tie("typed"), tie("typed"))
      .map(([a, b]) => ({ schema: { anyOf: [a.schema, b.schema] }, values: fc.oneof(a.values, b.values) })),
    fc.tuple(tie("typed"), tie("typed"), tie("typed")).map(([a, b, c]) => ({
      schema: object({ a: a.schema, b: b.schema, c: c.schema }, ["a"]),
      values: fc.record({ a: a.values, c: c.values, b: b.values }, { requiredKeys: ["a"] }),
    })),
  ),
}));

test("every value that fits a schema is accepted and read back", () => {
  const cases = typed.chain(({ schema, values }) => values.map((data) => ({ schema, data })));
  fc.assert(
    fc.property(cases, ({ schema, data }) => void expect(read(schema, data)).toEqual(data)),
    seeded,
  );
});

test("whatever the grammar lets a model write fits the schema", () => {
  const walk = (schemaCase, choices) => {
    let match = start(schemaCase.schema);
    for (const pick of choices)
      if (!match.mustEnd) match = match.after(match.continuations()[pick % match.continuations().length]);
    while (!match.canEnd) match = match.after(match.continuations()[0]);
    expect(findProblem(schemaCase.schema, match.values().complete[0].value)).toBeUndefined();
  };
  fc.assert(fc.property(typed, fc.array(fc.nat(), { maxLength: 40 }), walk), seeded);
});

test("values of the wrong type, unknown keys and missing keys are refused", () => {
  const schema = object({ n: { type: "integer" }, s: { type: "string" } }, ["n"]);
  for (const data of [{ n: "5" }, { n: 1.5 }, { s: "x" }, { n: 1, other: 2 }, []])
    expect(read(schema, data)).toBe("refused");
  expect(read(schema, { n: 1 })).toEqual({ n: 1 });
});

test("syntax and required keys are forced, up to the next real choice", () => {
  const match = start(object({ path: { type: "string" }, line: { type: "string" } }, ["path", "line"]));
  expect(match.forced()).toBe('{"path": "');
  expect(match.after('{"path": "a').forced()).toBe("");
  expect(match.after('{"path": "a"').forced()).toBe(', "line": "');
});

test("A1: nullable, URI, free and untyped parameters take any valid value, and optional ones can be left out", () => {
  const schema = object({
    nullable: { anyOf: [{ type: "string" }, { type: "null" }] },
    link: { type: "string", format: "uri" },
    free: { type: "object" },
    untyped: {},
  });
  const { spec } = present("t", { name: "t", description: "", parameters: schema });
  for (const data of [
    {},
    { nullable: "x" },
    { link: "https://example.com/a" },
    { free: { k: [1, { j: null }] }, untyped: [true] },
    { untyped: 3, nullable: "y" },
  ]) {
    expect(read(spec.parameters, data)).toEqual(data);
    expect(checkArguments(schema, data)).toEqual({ arguments: data });
  }
  expect(read(schema, { nullable: null })).toEqual({ nullable: null });
});

test("A2: what the grammar cannot express is checked afterwards", () => {
  const schema = object({
    s: { type: "string", maxLength: 10000, pattern: "^(?!x).+$" },
    n: { type: "integer", maximum: 9007199254740991 },
  });
  const good = { s: "y", n: 9007199254740991 };
  expect(checkArguments(schema, read(schema, good))).toEqual({ arguments: good });
  expect(checkArguments(schema, read(schema, { s: "x1" })).problem).toMatch(/s must match pattern/);
});

test("A3: references are shown resolved, recursion is bounded, and a remote one allows any value", () => {
  const node = object({ colour: { $ref: "#/$defs/colour" }, child: { $ref: "#/$defs/node" } });
  const schema = {
    ...object({ tree: { $ref: "#/$defs/node" }, far: { $ref: "https://example.invalid/x.json" } }),
    $defs: { node, colour: { enum: ["red", "green"] } },
  };
  const { spec } = present("t", { name: "t", description: "", parameters: schema });
  expect(spec.parameters.properties.tree.properties.colour).toEqual({ enum: ["red", "green"] });
  const data = { tree: { colour: "red", child: { child: { colour: "green" } } }, far: [1] };
  expect(checkArguments(schema, read(spec.parameters, data))).toEqual({ arguments: data });
  expect(checkArguments(schema, { tree: { colour: "blue" } }).problem).toMatch(/tree.colour must be equal to one of/);
});

test("a wrapper object is taken off for the model and put back, without invented parameters", () => {
  const parameters = object({ params: object({ q: { type: "string" }, limit: { type: "integer" } }, ["q"]) }, [
    "params",
  ]);
  const { spec, toOwn, toShown } = present("t", { name: "t", description: "", parameters });
  expect(Object.keys(spec.parameters.properties)).toEqual(["q", "limit"]);
  expect(toOwn({ q: "x", limit: null, invented: 1 })).toEqual({ params: { q: "x" } });
  expect(toShown({ params: { q: "x" } })).toEqual({ q: "x" });
});
