import type { Cell } from "./source.ts";

export type DecimalMark = "point" | "comma";

/** The value under each decimal mark, NaN where the spelling rules that mark out. */
export type NumberReading = Record<DecimalMark, number> & { unit: string };

const currency = `[A-Z]{0,2}\\p{Sc}|${Intl.supportedValuesOf("currency").join("|")}|kr\\.?|zł|Kč|元|円`;
const measure = "%|°[CF]?|[kmc]?m|[km]?g|lbs?|oz|mi|m?[lL]|hrs?|h|min|kWh|pcs";
const spelling = new RegExp(
  `^(?<before>[(+-]?) ?(?<prefix>${currency})? ?(?<sign>[(+-]?)(?<digits>[\\d.,](?:[\\d.,' ]*[\\d.])?)(?<exponent>[eE][+-]?\\d+)?` +
    ` ?(?<suffix>${currency}|${measure})?(?<after>[)-]?)$`,
  "u",
);
export const currencyPattern = new RegExp(`^(${currency})$`, "u");

// Groups of two are the Indian lakh and crore.
const withPoint = /^(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/;
const withComma = /^(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$/;

/** Reads "1,234.50", "(45 €)", "1.234,5" and the like. Undefined when the cell is no number under either mark. */
export function readNumber(cell: Cell): NumberReading | undefined {
  if (typeof cell === "number" || /^-?\d+$/.test(cell)) return { point: Number(cell), comma: Number(cell), unit: "" };
  if (/^-?\d+\.\d\d?$/.test(cell)) return { point: Number(cell), comma: Number.NaN, unit: "" };
  if (cell.length > 60 || !/\d/.test(cell)) return undefined;
  const parts = spelling.exec(cell.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'"))?.groups;
  if (!parts) return undefined;
  const { before, prefix = "", sign, digits = "", exponent = "", suffix = "", after } = parts;
  const signs = `${before}${sign}${after}`;
  if (!["", "+", "-", "()"].includes(signs)) return undefined;
  const value = (plain: string): number => Number(`${signs === "-" || signs === "()" ? "-" : ""}${plain}${exponent}`);
  const point = withPoint.test(digits) ? value(digits.replace(/[,' ]/g, "")) : Number.NaN;
  const comma =
    withComma.test(digits) && !(exponent && digits.includes("."))
      ? value(digits.replace(/[.' ]/g, "").replace(",", "."))
      : Number.NaN;
  return Number.isFinite(point) || Number.isFinite(comma) ? { point, comma, unit: prefix + suffix } : undefined;
}
