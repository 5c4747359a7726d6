import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import type { JsonSchema, ToolSpec } from "../../src-main/agent/model.ts";
import type { ParsedCall } from "../../src-main/calling/dialects/dialect.ts";
import { jsonCall } from "../../src-main/calling/dialects/jsonCall.ts";
import { Match } from "../../src-main/calling/grammar/match.ts";
import { spacedJson } from "../../src-main/calling/grammar/valueRule.ts";
import { present } from "../../src-main/calling/present.ts";
import { findProblem } from "../../src-main/calling/validate.ts";
import type { Arguments } from "../../src-main/protocol/items.ts";
import { need, type Options } from "../options.ts";
import { printTable } from "../report/figures.ts";
import { loadCatalogue } from "./loadToolRequests.ts";
import { valuesOf } from "./valuesOf.ts";

/** Takes random valid arguments of each real schema through the model's view, the grammar and back. No model runs. */
export function checkCatalogue(options: Options): void {
  const results = loadCatalogue(need(options, "data")).map((tool) => {
    const valid = fc
      .sample(valuesOf(tool.parameters), { seed: options.seed, numRuns: options.cases ?? 100 })
      .filter((input): input is Arguments => !findProblem(tool.parameters, input));
    const lost = valid.filter((input) => !isSameCall(tool.parameters, roundTrip(tool, input), input));
    if (valid.length === 0) console.log(`${tool.name}: no valid arguments were drawn`);
    if (lost.length > 0) console.log(`${tool.name}: changed or refused ${JSON.stringify(lost[0])}`);
    return { tried: valid.length, lost: lost.length };
  });
  const total = (key: "tried" | "lost"): number => results.reduce((sum, result) => sum + result[key], 0);
  printTable(
    ["Schemas", "With valid arguments drawn", "Arguments tried", "Changed or refused"],
    [[results.length, results.filter(({ tried }) => tried > 0).length, total("tried"), total("lost")]],
  );
  if (total("lost") > 0) process.exitCode = 1;
}

function roundTrip(tool: ToolSpec, input: Arguments): Arguments | undefined {
  const { spec, toShown, toOwn } = present("tool", tool);
  const written = spacedJson({ name: spec.name, arguments: toShown(input) });
  const match = Match.start(jsonCall([spec])).after(written);
  const call = match?.canEnd ? (match.values().complete[0]?.value as ParsedCall) : undefined;
  return call && toOwn(call.arguments);
}

function isSameCall(schema: JsonSchema, after: Arguments | undefined, before: Arguments): boolean {
  return !findProblem(schema, after) && isDeepStrictEqual(after, JSON.parse(JSON.stringify(before)));
}
