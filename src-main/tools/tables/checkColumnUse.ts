import type { Column } from "./source.ts";
import type { Token } from "./tokenizeSql.ts";

const arithmetic = new Set(["+", "-", "*", "/", "%"]);
const matching = new Set(["=", "==", "<>", "!=", "in", "like"]);
const settleAmbiguity = new Set(["unit", "decimal_point", "decimal_comma", "day_first", "month_first"]);

/**
 * Throws where SQLite would compute something wrong from the column at `index` without a word. Texts and dates take no
 * arithmetic. A column in doubt may be listed, counted and grouped by, or settled by one of the functions for that.
 */
export function checkColumnUse(column: Column, tokens: Token[], index: number, isAlsoAlias: boolean): void {
  const { within, clause } = tokens[index] as Token;
  const previous = tokens[index - (tokens[index - 1]?.syntax === "." ? 3 : 1)]?.syntax ?? "";
  const next = tokens[index + 1]?.syntax ?? "";
  if (!isAlsoAlias && ["text", "date"].includes(column.type) && (arithmetic.has(previous) || arithmetic.has(next))) {
    const remedy = column.type === "date" ? `. Use julianday(${column.name}) to count days` : "";
    throw new Error(column.doubt ?? `Column ${column.name} holds ${column.type} values, not numbers${remedy}`);
  }
  if (!column.doubt || (isAlsoAlias && clause === "order")) return;
  const call = next === ")" && ["(", "distinct"].includes(previous) ? (within.at(-1) ?? "") : "";
  const isSettled = column.ambiguous ? settleAmbiguity.has(call) : call === column.type;
  const isListed =
    ["select", "group"].includes(clause) &&
    within.length === 0 &&
    ["select", "distinct", "by", ","].includes(previous) &&
    ["", ",", "from", "order", "having", "limit"].includes(next);
  const isMatched = next === "is" || (!column.ambiguous && matching.has(next));
  if (!isSettled && !isListed && !isMatched && call !== "count") throw new Error(column.doubt);
}
