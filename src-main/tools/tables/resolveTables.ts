import { findNamed, quoteName, type Table } from "./source.ts";
import type { Token } from "./tokenizeSql.ts";

type Reference = { parts: Token[]; name: string; hasAlias: boolean };

const keywordsAfterTable = new Set(
  "where group order limit having window on using join inner left right full cross natural union except intersect".split(
    " ",
  ),
);

/**
 * Respells each name after FROM or JOIN as the table that it means, and returns those tables. In a query on one table
 * any name will do, if the file has only one, or only one with the columns that the query uses.
 */
export function resolveTables(tokens: Token[], tables: Table[]): Table[] {
  const references = findReferences(tokens);
  const isOnOneTable = new Set(references.map(({ name }) => name.toLowerCase())).size === 1;
  const used = new Set<Table>();
  for (const { parts, name, hasAlias } of references) {
    const stem = name.replace(/^main\.|^.*\/|\.(csv|tsv|xlsx|sqlite3?|db)$/gi, "");
    const table =
      findNamed(tables, name)[0] ?? findNamed(tables, stem)[0] ?? (isOnOneTable ? onlyFit(tokens, tables) : undefined);
    if (!table) throw new Error(`There is no table ${name} in this file`);
    used.add(table);
    const sql = ` ${quoteName(table.name)}${hasAlias ? "" : ` AS ${quoteName(stem)}`}`;
    for (const [index, part] of parts.entries())
      Object.assign(part, { kind: "sign", syntax: "", sql: index === 0 ? sql : "" });
  }
  return [...used];
}

function onlyFit(tokens: Token[], tables: Table[]): Table | undefined {
  const names = tokens.filter(
    ({ kind }, index) =>
      (kind === "word" || kind === "quoted") && tokens[index + 1]?.syntax !== "(" && tokens[index - 1]?.syntax !== "as",
  );
  const has = (table: Table, token: Token): boolean => findNamed(table.columns, token.value).length > 0;
  const columns = names.filter((token) => tables.some((table) => has(table, token)));
  const fitting = tables.filter((table) => columns.every((token) => has(table, token)));
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Leaves out subqueries, table functions, SQLite's own tables and those that WITH defines. */
function findReferences(tokens: Token[]): Reference[] {
  const defined = tokens.filter(
    (token, index) =>
      (token.clause === "" && token.within.length === 0) ||
      (tokens[index + 1]?.syntax === "as" && tokens[index + 2]?.syntax === "("),
  );
  return tokens.flatMap(({ clause, syntax, within }, index) => {
    const startsName =
      ["from", "join"].includes(clause) &&
      (syntax === clause ||
        (syntax === "," &&
          tokens.findLast((other, at) => at < index && other.syntax === clause)?.within.length === within.length));
    if (!startsName) return [];
    // A file name such as data/sales-2024.csv is several tokens.
    const end = tokens.findIndex(
      (other, at) => at > index && ((at > index + 1 && other.spaced) || ["(", ")", ","].includes(other.syntax)),
    );
    const parts = tokens.slice(index + 1, end < 0 ? undefined : end);
    const name = parts.map((part) => part.value).join("");
    const next = tokens[end];
    const isDefined = defined.some((other) => other.value.toLowerCase() === name.toLowerCase());
    if (!name || isDefined || next?.syntax === "(" || /^(main\.)?(sqlite|pragma)_/.test(name)) return [];
    return {
      parts,
      name,
      hasAlias: next !== undefined && next.kind !== "sign" && !keywordsAfterTable.has(next.syntax),
    };
  });
}
