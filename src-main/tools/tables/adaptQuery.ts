import { type Column, quoteName, quoteText, type Source, simpleName, type Table } from "./source.ts";
import { type Token, tokenizeSql } from "./tokenizeSql.ts";

/** The statement to run, with the tables and columns that it uses. */
export type AdaptedQuery = { sql: string; tables: Table[]; columns: Column[] };

export const ignoreCase = " COLLATE NOCASE";
export const keepFractions = "*1.0";

const equalities = new Set(["=", "==", "<>", "!="]);
const arithmetic = new Set(["+", "-", "*", "/", "%"]);
const settling = new Set(["number", "date", "unit", "decimal_point", "decimal_comma", "day_first", "month_first"]);

/** Makes a query mean what its writer meant, and refuses one that SQLite would answer wrongly without a word. */
export function adaptQuery(written: string, source: Source): AdaptedQuery {
  const tokens = tokenizeSql(written.replace(/^\s*```(sql)?|```\s*$/gi, ""));
  while (tokens.at(-1)?.syntax === ";") tokens.pop();
  if (!["select", "with"].includes(tokens[0]?.syntax ?? "") || tokens.some((token) => token.syntax === ";")) {
    throw new Error("Only one SELECT statement can be run: tables are read-only");
  }
  const tables = resolveTables(tokens, source.tables);
  const known = tables.flatMap((table) => table.columns);
  const aliases = new Set(
    tokens.filter((_, index) => tokens[index - 1]?.syntax === "as").map((token) => token.value.toLowerCase()),
  );
  const changesCase = tokens.some((token) => token.syntax === "lower" || token.syntax === "upper");
  const columns = new Set<Column>();

  for (const [index, token] of tokens.entries()) {
    const [previous = "", next = ""] = [tokens[index - 1]?.syntax, tokens[index + 1]?.syntax];
    const isCompared =
      equalities.has(previous) || previous === "like" || (token.within.at(-1) === "in" && token.clause !== "select");
    if (token.syntax === "*" && ["select", ",", "."].includes(previous))
      for (const column of known) columns.add(column);
    if (token.syntax === "/") token.sql = `${keepFractions}/`;
    if (token.syntax === "ilike") token.sql = "LIKE";
    if ((token.kind === "word" || token.kind === "quoted") && next !== "(" && next !== "." && previous !== "as") {
      const matches = findNamed(
        known,
        token.value,
        token.kind === "quoted" && !isCompared && !aliases.has(token.value.toLowerCase()),
      );
      for (const column of matches) {
        checkUse(column, tokens, index, aliases.has(column.name));
        columns.add(column);
      }
      if (token.kind === "quoted" && matches[0]) token.sql = quoteName(matches[0].name);
      else if (
        token.sql.startsWith('"') &&
        (isCompared || /^%|^\d{4}-\d\d/.test(token.value)) &&
        !aliases.has(token.value.toLowerCase())
      ) {
        token.kind = "text";
        token.sql = quoteText(token.value);
      }
    }
    if (token.kind === "text" && isCompared) {
      const text = token.value.normalize();
      token.sql = quoteText((!changesCase && source.spellings.get(text.toLowerCase())) || text);
      // The left side decides the collation of IN, and the expression before an operator is that side.
      const operator = equalities.has(previous)
        ? index - 1
        : previous === "("
          ? index - (tokens[index - 3]?.syntax === "not" ? 3 : 2)
          : 0;
      const left = tokens[operator - 1];
      if (left && !tokens.some((other) => other.syntax === "collate")) left.sql += ignoreCase;
    }
  }
  return {
    sql: tokens.map((token) => (token.spaced ? ` ${token.sql}` : token.sql)).join(""),
    tables,
    columns: [...columns],
  };
}

function findNamed<Named extends { name: string }>(all: Named[], name: string, loosely: boolean): Named[] {
  const exact = all.filter((named) => named.name.toLowerCase() === name.toLowerCase());
  if (exact.length > 0 || !loosely || name.startsWith("%")) return exact;
  const near = all.filter((named) => simpleName(named.name) === simpleName(name.replaceAll("%", " percent ")));
  return new Set(near.map((named) => named.name)).size === 1 ? near : [];
}

/** Respells each name after FROM or JOIN as the table that it means. A file's only table answers to any one name. */
function resolveTables(tokens: Token[], tables: Table[]): Table[] {
  const defined = tokens.filter((_, index) => tokens[index + 1]?.syntax === "as" && tokens[index + 2]?.syntax === "(");
  if (tokens[0]?.syntax === "with")
    defined.push(...tokens.filter((token) => token.clause === "" && token.within.length === 0));
  const references: { parts: Token[]; name: string; following?: Token }[] = [];
  for (const [index, token] of tokens.entries()) {
    if (!["from", "join"].includes(token.clause) || ![token.clause, ","].includes(token.syntax)) continue;
    if (token.syntax === "," && !["from", "join", undefined].includes(token.within.at(-1))) continue;
    // A file name such as data/sales-2024.csv is several tokens.
    const end = tokens.findIndex(
      (other, at) => at > index && ((at > index + 1 && other.spaced) || ["(", ")", ","].includes(other.syntax)),
    );
    const parts = tokens.slice(index + 1, end < 0 ? undefined : end);
    const name = parts.map((part) => part.value).join("");
    const following = tokens[end];
    const isOwn =
      following?.syntax === "(" ||
      /^(main\.)?(sqlite|pragma)_/.test(name) ||
      defined.some((other) => other.value.toLowerCase() === name.toLowerCase());
    if (name && !isOwn) references.push({ parts, name, following });
  }

  const answersToAny = tables.length === 1 && new Set(references.map(({ name }) => name.toLowerCase())).size === 1;
  const used = new Set<Table>();
  for (const { parts, name, following } of references) {
    const stem = name.replace(/^main\.|^.*\/|\.(csv|tsv|xlsx|sqlite3?|db)$/gi, "");
    const [table] = answersToAny ? tables : [...findNamed(tables, name, true), ...findNamed(tables, stem, true)];
    if (!table) throw new Error(`There is no table ${name} in this file`);
    used.add(table);
    const hasAlias =
      following &&
      following.kind !== "sign" &&
      !/^(where|group|order|limit|having|window|on|using|join|inner|left|right|full|cross|natural|union|except|intersect)$/.test(
        following.syntax,
      );
    const sql = quoteName(table.name) + (hasAlias ? "" : ` AS ${quoteName(stem)}`);
    for (const [index, part] of parts.entries())
      Object.assign(part, { kind: "sign", syntax: "", sql: index === 0 ? ` ${sql}` : "" });
  }
  return [...used];
}

/** A column in doubt may be listed, counted and grouped by, but not computed on. Text and dates take no arithmetic. */
function checkUse(column: Column, tokens: Token[], index: number, isAlsoAlias: boolean): void {
  const { within, clause } = tokens[index] as Token;
  const previous = tokens[index - (tokens[index - 1]?.syntax === "." ? 3 : 1)]?.syntax ?? "";
  const next = tokens[index + 1]?.syntax ?? "";
  if (!isAlsoAlias && ["text", "date"].includes(column.type) && (arithmetic.has(previous) || arithmetic.has(next))) {
    const remedy = column.type === "date" ? `. Use julianday(${column.name}) to count days` : "";
    throw new Error(column.doubt ?? `Column ${column.name} holds ${column.type} values, not numbers${remedy}`);
  }
  const call = within.at(-1) ?? "";
  if (
    !column.doubt ||
    call === "count" ||
    (settling.has(call) && Boolean(column.ambiguous) !== ["number", "date"].includes(call))
  )
    return;
  const isListed =
    ["select", "group"].includes(clause) &&
    within.length === 0 &&
    ["select", "distinct", "by", ","].includes(previous) &&
    ["", ",", "from", "order", "having", "limit"].includes(next);
  const isMatched = next === "is" || (!column.ambiguous && (equalities.has(next) || next === "in" || next === "like"));
  if (!isListed && !isMatched) throw new Error(column.doubt);
}
