export type Token = {
  kind: "text" | "quoted" | "word" | "sign";
  /** As it goes to SQLite. */
  sql: string;
  /** Without its quotes; a word is in lower case. */
  value: string;
  /** A word or a sign as `value`; empty for anything in quotes, which is never syntax. */
  syntax: string;
  spaced: boolean;
  /** The `syntax` before each bracket that is open here, outermost first: "sum", "in". */
  within: string[];
  /** The keyword that began this part of the statement: "select", "from", "where". */
  clause: string;
};

const pattern =
  /(?<space>\s+|--.*|\/\*[\s\S]*?(?:\*\/|$))|(?<text>'(?:[^']|'')*')|(?<quoted>"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\])|(?<word>\d[\d.]*e[+-]\d+|[\w\P{ASCII}]+)|[<>!=]=|<>|\|\||[\s\S]/giu;
const clauses = new Set(["select", "from", "join", "on", "where", "group", "having", "order", "limit"]);

/** Enough of SQL's grammar to tell names from texts and to know where each stands. Comments are dropped. */
export function tokenizeSql(sql: string): Token[] {
  const tokens: Token[] = [];
  const open: { name: string; clause: string }[] = [];
  let clause = "";
  let spaced = false;
  for (const { 0: match, groups = {} } of sql.matchAll(pattern)) {
    if (groups.space) {
      spaced = true;
      continue;
    }
    const kind = groups.text ? "text" : groups.quoted ? "quoted" : groups.word ? "word" : "sign";
    const syntax = kind === "word" || kind === "sign" ? match.toLowerCase() : "";
    const quote = match.charAt(0);
    const previous = tokens.at(-1)?.syntax ?? "";
    if (syntax === ")") clause = open.pop()?.clause ?? clause;
    if (clauses.has(syntax) && !(syntax === "from" && previous === "distinct")) clause = syntax;
    const value = syntax || match.slice(1, -1).replaceAll(quote + quote, quote);
    tokens.push({ kind, sql: match, value, syntax, spaced, within: open.map(({ name }) => name), clause });
    if (syntax === "(") open.push({ name: previous, clause });
    spaced = false;
  }
  return tokens;
}
