import { checkColumnUse } from "./checkColumnUse.ts";
import { resolveTables } from "./resolveTables.ts";
import { type Column, findNamed, hasOtherCase, quoteName, quoteText, type Source, type Table } from "./source.ts";
import { type Token, tokenizeSql } from "./tokenizeSql.ts";

/** The statement to run, with the tables and columns that it uses. */
export type AdaptedQuery = { sql: string; tables: Table[]; columns: Column[] };

const ignoreCase = " COLLATE NOCASE";
const trueDivision = "*1.0/";
const equalities = new Set(["=", "==", "<>", "!="]);

/** Makes a query mean what its writer meant, and refuses one that SQLite would answer wrongly without a word. */
export function adaptQuery(written: string, source: Source): AdaptedQuery {
  const tokens = tokenizeSql(written.trim().replace(/^```(sql)?|```$/gi, ""));
  while (tokens.at(-1)?.syntax === ";") tokens.pop();
  if (!["select", "with"].includes(tokens[0]?.syntax ?? "") || tokens.some((token) => token.syntax === ";")) {
    throw new Error("Only one SELECT statement can be run: tables are read-only. To change a CSV file, use edit_file");
  }
  const tables = resolveTables(tokens, source.tables);
  const columns = resolveColumns(
    tokens,
    tables.flatMap((table) => table.columns),
  );
  if (!tokens.some((token) => token.syntax === "collate")) ignoreLetterCase(tokens, source.spellings);
  showGroupKey(tokens, columns);
  for (const token of tokens) if (token.syntax === "/") token.sql = trueDivision;
  return { sql: tokens.map((token) => (token.spaced ? ` ${token.sql}` : token.sql)).join(""), tables, columns };
}

/** A result column without an alias is named after its expression, which should read as it was written. */
export function asWritten(columnName: string): string {
  return columnName.replaceAll(ignoreCase, "").replaceAll(trueDivision, "/");
}

/** Totals by group are of no use without the group's name, which a small model often leaves out. */
function showGroupKey(tokens: Token[], columns: Column[]): void {
  const outer = tokens.filter(({ within }) => within.length === 0);
  const group = outer.findIndex(({ syntax }) => syntax === "group");
  const [select, key, next] = [outer[0], outer[group + 2], outer[group + 3]];
  const isPlain = !outer.some(({ syntax }) =>
    ["with", "union", "except", "intersect", "distinct", "*"].includes(syntax),
  );
  // A number may refer to a result column by its place.
  const usesPlaces = outer.some(({ clause, value }) => clause === "order" && /^\d+$/.test(value));
  if (
    group < 0 ||
    !select ||
    !key ||
    !isPlain ||
    usesPlaces ||
    !["", "order", "having", "limit"].includes(next?.syntax ?? "")
  )
    return;
  const isShown = outer.some(
    ({ clause, value }) => clause === "select" && value.toLowerCase() === key.value.toLowerCase(),
  );
  if (!isShown && findNamed(columns, key.value).length > 0) select.sql += ` ${key.sql},`;
}

function isCompared(tokens: Token[], index: number): boolean {
  const previous = tokens[index - 1]?.syntax ?? "";
  const isInList = tokens[index]?.within.at(-1) === "in" && ["(", ","].includes(previous);
  return isInList || equalities.has(previous) || previous === "like";
}

/** Takes a heading as the file spells it for its column, and a value in double quotes for a text. */
function resolveColumns(tokens: Token[], known: Column[]): Column[] {
  const aliases = new Set(
    tokens.filter((_, index) => tokens[index - 1]?.syntax === "as").map((token) => token.value.toLowerCase()),
  );
  const used = new Set<Column>();
  for (const [index, token] of tokens.entries()) {
    const [previous = "", next = ""] = [tokens[index - 1]?.syntax, tokens[index + 1]?.syntax];
    if (token.syntax === "*" && ["select", "distinct", ",", "."].includes(previous))
      for (const column of known) used.add(column);
    if (token.kind === "sign" || token.kind === "text" || next === "(" || next === "." || previous === "as") continue;
    const isAlias = aliases.has(token.value.toLowerCase());
    const isFormat = token.within.at(-1) === "strftime" && previous === "(";
    const matches = isFormat ? [] : findNamed(known, token.value, token.kind === "quoted" && !isAlias);
    for (const column of matches) {
      checkColumnUse(column, tokens, index, isAlias);
      used.add(column);
    }
    if (token.kind !== "quoted" || isAlias) continue;
    if (matches[0]) token.sql = quoteName(matches[0].name);
    else if (token.sql.startsWith('"') && (isFormat || isCompared(tokens, index) || /^\d{4}-\d\d/.test(token.value))) {
      Object.assign(token, { kind: "text", sql: quoteText(token.value) });
    }
  }
  return [...used];
}

/** Affects comparisons with a written text only, so that a database's joins keep their own rules. */
function ignoreLetterCase(tokens: Token[], spellings: Map<string, string>): void {
  const changesCase = tokens.some((token) => token.syntax === "lower" || token.syntax === "upper");
  for (const [index, token] of tokens.entries()) {
    if (token.syntax === "ilike") Object.assign(token, { syntax: "like", sql: "LIKE" });
    if (token.kind !== "text" || !isCompared(tokens, index)) continue;
    const previous = tokens[index - 1] as Token;
    const text = token.value.normalize();
    if (previous.syntax === "like") {
      if (!hasOtherCase(text) || ["escape", "||"].includes(tokens[index + 1]?.syntax ?? "")) continue;
      previous.sql = "GLOB";
      token.sql = quoteText(globOf(text));
      continue;
    }
    token.sql = quoteText((!changesCase && spellings.get(text.toLowerCase())) || text);
    // The collation goes on the left side, which alone decides that of IN.
    const distance = previous.syntax !== "(" ? 2 : tokens[index - 3]?.syntax === "not" ? 4 : 3;
    const left = previous.syntax === "," ? undefined : tokens[index - distance];
    if (left) left.sql += ignoreCase;
  }
}

/** LIKE knows the case of ASCII letters only, but GLOB can list both cases of any letter. */
function globOf(like: string): string {
  return like.replace(/[%_*?[\p{Cased}]/gu, (sign) => {
    const cases = [sign.toLowerCase(), sign.toUpperCase()].filter((other) => other.length === sign.length);
    return sign === "%" ? "*" : sign === "_" ? "?" : `[${sign}${cases.join("")}]`;
  });
}
