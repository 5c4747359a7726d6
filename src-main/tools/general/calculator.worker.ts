import { all, create, type FactoryFunctionMap, type MathNode } from "mathjs";
import { messageOf } from "../../protocol/errors.ts";
import { serveJobs } from "../jobs/serveJobs.ts";

const math = create(all as FactoryFunctionMap, { number: "BigNumber", precision: 64, predictable: true });

const names = new Set(
  `abs sqrt cbrt nthRoot pow exp log log2 log10 round floor ceil mod gcd lcm factorial combinations permutations
   sum prod mean median min max std variance sin cos tan asin acos atan atan2 pi e`.split(/\s+/),
);
const arithmetic = new Set(["ConstantNode", "OperatorNode", "ParenthesisNode", "FunctionNode", "ArrayNode"]);

/** Turns the signs that people and models write into the library's. */
function respell(expression: string): string {
  const text = expression
    .replace(/\*\*/g, "^")
    .replace(/[×·]|(?<=[\d)] ?)x(?= ?[\d(])|(?<=% ?)of\b/g, "*")
    .replaceAll("÷", "/")
    .replaceAll("−", "-")
    .replaceAll("π", "pi")
    .replace(/\bln\(/g, "log(")
    .replace(/\bmath\.|[$€£¥]|=\s*$/gi, "");
  // In a list of arguments, a comma between digits may separate two numbers.
  return /\w\(|\[/.test(text)
    ? text
    : text.replace(/(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)/g, (n) => n.replaceAll(",", ""));
}

/** The library is a whole language; only its arithmetic is let through. */
function check(node: MathNode): void {
  if (math.isSymbolNode(node)) {
    if (!names.has(node.name) && !math.Unit.isValuelessUnit(node.name)) throw new Error(`${node.name} is unknown`);
  } else if (!arithmetic.has(node.type) || (math.isConstantNode(node) && !math.isNumeric(node.value))) {
    throw new Error("it is not arithmetic");
  }
}

serveJobs(({ expression }: { expression: string }): string => {
  if (expression.length > 10_000) throw new Error("An expression can hold at most 10,000 characters.");
  if (/\d{4}-\d\d-\d\d/.test(expression)) throw new Error("calculate works on numbers, not on dates.");
  try {
    const tree = math.parse(respell(expression));
    tree.traverse(check);
    const value: unknown = tree.evaluate();
    if (typeof value === "function") throw new Error("a function has no arguments");
    const digits = math.isBigNumber(value) ? Math.min(60, Math.max(0, value.e) + 15) : 15;
    const text = math.format(value, { precision: digits, lowerExp: -12, upperExp: 60 });
    if (/NaN|Infinity/.test(text)) throw new Error("it has no finite result");
    return `${expression.replace(/\s*=\s*$/, "")} = ${text}`;
  } catch (error) {
    throw new Error(
      `Cannot calculate ${expression}: ${messageOf(error)}. Use numbers with a decimal point, + - * / ^ % and functions such as sqrt().`,
    );
  }
});
