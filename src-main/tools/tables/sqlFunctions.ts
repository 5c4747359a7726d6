import type Database from "better-sqlite3";
import { isMissing } from "./readColumns.ts";
import { readDate } from "./readDate.ts";
import { readNumber } from "./readNumber.ts";
import type { Cell } from "./source.ts";

/** The value is `units` times ten to the `exponent`. */
type DecimalSum = { units: bigint; exponent: number; count: number };

/** Drops the error of binary arithmetic: 0.30000000000000004 becomes 0.3. A number of up to 15 digits is untouched. */
export function withoutNoise(value: number): number {
  const rounded = Number(value.toPrecision(15));
  if (rounded === value || Number.isInteger(value)) return value;
  // A difference of large amounts keeps their error, which is far above its own last digit.
  const amount = Number(value.toFixed(4));
  return Math.abs(amount - value) < Math.min(5e-9, Math.abs(value) * 1e-6) ? amount : rounded;
}

/** Adds exact sums, letter case for all scripts, date parts, and the functions that settle a column in doubt. */
export function addSqlFunctions(database: Database.Database): void {
  const sumOf = ({ units, exponent }: DecimalSum): number => Number(`${units}e${exponent}`);
  const isLargeInteger = (sum: DecimalSum): boolean =>
    sum.exponent === 0 && !Number.isSafeInteger(sumOf(sum)) && BigInt.asIntN(64, sum.units) === sum.units;
  const results: Record<string, (sum: DecimalSum) => number | bigint | null> = {
    sum: (sum) => (sum.count === 0 ? null : isLargeInteger(sum) ? sum.units : sumOf(sum)),
    total: sumOf,
    avg: (sum) => (sum.count === 0 ? null : sumOf(sum) / sum.count),
  };
  for (const [name, result] of Object.entries(results)) {
    database.aggregate<DecimalSum>(name, {
      start: () => ({ units: 0n, exponent: 0, count: 0 }),
      step: (sum, value: unknown) => add(sum, value, 1),
      inverse: (sum, value: unknown) => add(sum, value, -1),
      result,
      safeIntegers: true,
      deterministic: true,
    });
  }

  const part = (cell: Cell, from: number, to: number): number =>
    Number(readable(cell, certainDate(cell), "date")?.slice(from, to));
  const functions: Record<string, (cell: Cell) => unknown> = {
    lower: (cell) => String(cell).toLowerCase(),
    upper: (cell) => String(cell).toUpperCase(),
    number: (cell) => (typeof cell === "number" ? cell : null),
    unit: (cell) => readNumber(cell)?.unit,
    decimal_point: (cell) => readable(cell, readNumber(cell)?.point, "number with a decimal point"),
    decimal_comma: (cell) => readable(cell, readNumber(cell)?.comma, "number with a decimal comma"),
    day_first: (cell) => readable(cell, readDate(cell)?.dayFirst, "date with the day first"),
    month_first: (cell) => readable(cell, readDate(cell)?.monthFirst, "date with the month first"),
    year: (cell) => part(cell, 0, 4),
    quarter: (cell) => Math.ceil(part(cell, 5, 7) / 3),
    month: (cell) => part(cell, 5, 7),
    day: (cell) => part(cell, 8, 10),
  };
  for (const [name, compute] of Object.entries(functions)) {
    database.function(name, { deterministic: true }, (cell: unknown) => {
      const value = cell === null ? null : compute(cell as Cell);
      return Number.isSafeInteger(value) ? BigInt(value as number) : value;
    });
  }
}

function certainDate(cell: Cell): string | undefined {
  const date = readDate(cell);
  return date?.dayFirst === date?.monthFirst ? date?.dayFirst : undefined;
}

function readable<Value>(cell: Cell, value: Value | undefined, what: string): Value | undefined {
  if (value !== undefined && !Number.isNaN(value)) return value;
  if (isMissing(cell)) return undefined;
  throw new Error(`"${String(cell).slice(0, 60)}" is not a ${what}`);
}

/** SQLite itself would count a text as zero, or as the digits that it starts with. */
function add(sum: DecimalSum, value: unknown, sign: 1 | -1): DecimalSum {
  if (value === null || value === "") return sum;
  const cleaned = typeof value === "number" ? withoutNoise(value) : value;
  // A third keeps all its digits, so that three of them still make one.
  const text = String(String(cleaned).length < 15 ? cleaned : value);
  const parts = /^(-?\d+)(?:\.(\d+))?(?:e([+-]\d{1,3}))?$/.exec(text);
  if (!parts) throw new Error(`"${text.slice(0, 60)}" is not a number, so it cannot be added up`);
  const [, whole, fraction = "", power = 0] = parts;
  const exponent = Number(power) - fraction.length;
  if (exponent < sum.exponent) {
    sum.units *= 10n ** BigInt(sum.exponent - exponent);
    sum.exponent = exponent;
  }
  sum.units += BigInt(sign) * BigInt(whole + fraction + "0".repeat(exponent - sum.exponent));
  sum.count += sign;
  return sum;
}
