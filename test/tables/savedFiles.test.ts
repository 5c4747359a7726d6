import fc from "fast-check";
import { expect, test } from "vitest";
import { readDate } from "../../src-main/tools/tables/readDate.ts";
import { readNumber } from "../../src-main/tools/tables/readNumber.ts";
import { tableFiles } from "./tableFiles.ts";

const { save, query, rowsOf } = tableFiles();
const header = "date,shop,amount\n";
const body = "2024-01-05,Mill,1234.50\n2024-02-03,Total,-45.25\n2024-03-28,Mill,3.10\n";
const clean = header + body;
const summary = "SELECT count(*), sum(amount), min(date), max(shop), count(DISTINCT shop) FROM t";

test.each(
  Object.entries({
    clean,
    "a BOM and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    tabs: clean.replaceAll(",", "\t"),
    "a separator line": `sep=|\n${clean.replaceAll(",", "|")}`,
    "padded cells": clean.replaceAll(",", " ,\u00a0"),
    "padded quotes": clean.replace(/,(\w+),/g, ', "$1" ,'),
    "empty rows and a trailing separator": `${clean.replaceAll("\n", ",\n\n")},,,\n`,
    "a title": `Spending, 2024\n\n${clean}`,
    "export details": `Account,12345\nExported,2024-04-01\n${clean}`,
    "a row of units": `${header},,(EUR)\n${body}`,
    "a repeated header": clean.replace("2024-03", `${header}2024-03`),
    "a total and a footnote": `${clean}Total,,1192.35\n\nAll amounts with tax\n`,
    "a total without a label": `${clean},,1192.35\n`,
    subtotals: `${clean.replace("2024-03", ",Winter total,1189.25\n2024-03")},Spring total,3.10\nGrand Total,,1192.35`,
    "German spelling":
      "date;shop;amount\n05.01.2024;Mill;1.234,50 €\n03.02.2024;Total;45,25-\n28.03.2024;Mill;3,10 €\nSumme;;1.192,35",
    "American spelling": `${header}1/5/24,Mill,"$1,234.50"\n2/3/24,Total,($45.25)\n3/28/24,MILL,$3.10`,
    "month names": `${header}5 Jan 2024,Mill,1 234.5\n"February 3, 2024",Total,−45.25\n28-Mar-24,Mill,31e-1`,
    "day numbers": `${header}45296,Mill,1234.5\n45325,Total,-45.25\n45379,Mill,3.1`,
  }),
)("%s gives the same result", async (_, content) => {
  expect(await rowsOf(save(content), summary)).toEqual([[3, 1192.35, "2024-01-05", "Total", 2]]);
});

test.each([
  ["a lone column with decimal commas", "amount\n1,50\n2,25\n", "sum(amount)", 3.75],
  ["no header", "Mill,1.5\nDeli,2\n", "sum(column_2)", 3.5],
  ["years as headings", "region,2023,2024\nNorth,1,2\nSouth,3,4\n", "sum(_2024)", 6],
  ["a nameless first column", ",name\n0,a\n1,b\n2,c", "count(name)", 3],
  ["a header with few names", "name,amount,,,\na,1,x,y,z\nb,2,x,y,z", "sum(amount)", 3],
  ["details as wide as the table", "Account,Main\nYear,2024\n\nshop,amount\nMill,1\nDeli,2", "sum(amount)", 3],
  ["row numbers that happen to add up", "id,shop,amount\n1,a,5\n2,b,6\n3,,7\n4,Total,8", "sum(amount)", 26],
  ["quotes in unquoted TSV", 'a\tb\n"Big" deli\t1\n"Mill\t2\n', "sum(b)", 3],
  ["codes", "zip,n\n01234,1\n99501,2\n", "min(zip)", "01234"],
  ["equal headings", "a,A\n1,2\n", "sum(a_2)", 2],
  ["a mark that another column settles", "a;b\n1.200;0,5\n", "sum(a)", 1200],
])("%s is read rightly", async (_, content, expression, expected) => {
  expect(await rowsOf(save(content), `SELECT ${expression} FROM t`)).toEqual([[expected]]);
});

test.each([
  ["a;b\nx;1.234\ny;2", "sum(b)", /"1.234" in row 2 may have a decimal mark/, "sum(decimal_comma(b))", 1236],
  [
    "a,b\nx,01/02/2024\ny,03/02/2024",
    "max(b)",
    /"01\/02\/2024" in row 2 may have the day/,
    "max(day_first(b))",
    "2024-02-03",
  ],
  ["a,b\nx,1\ny,about 2\nz,3", "sum(b * 2)", /1 cell .* "about 2" in row 3/, "sum(number(b) * 2)", 8],
  ['a,b\nx,1.5\ny,"2,5"\nz,3.5', "max(b)", /"2,5" in row 3/, "max(number(b))", 3.5],
  ["a,b\nx,$1\ny,€2", "sum(b)", /mixes units \(\$, €\)/, "sum(decimal_point(b)) FILTER (WHERE unit(b) = '€')", 2],
])("doubt about %j stops a calculation until it is settled", async (content, plain, cause, settled, expected) => {
  const path = save(content);
  await expect(query(path, `SELECT ${plain} FROM t`)).rejects.toThrow(cause);
  expect((await query(path, "SELECT a, b FROM t")).text).toMatch(cause);
  expect(await rowsOf(path, `SELECT ${settled} FROM t`)).toEqual([[expected]]);
});

test.each([
  ["shop,amount\nMill,1\nDeli,2\nTotal,3", "Left out the totals: row 4."],
  ["shop,amount\nMill,1\nDeli,2\nTotal,9", "Row 4 may be a total"],
  ["shop,amount\nMill,1\nDeli,n/a", '"n/a" in row 3 count as empty'],
  ["shop,amount\nMill,1\nMill.,2", "'Mill' and 'Mill.' count as different"],
])("the result of %j says what was decided", async (content, remark) => {
  expect((await query(save(content), "SELECT shop, sum(amount) FROM t GROUP BY shop")).text).toContain(remark);
});

test.each([
  ["shop,amount\nMill,5\nDeli,1,234.50\n", "Row 3 has 3 cells"],
  ["shop,amount,note\nMill,5,\nDeli,1,234.50,\n", "Row 3 has 4 cells"],
  ['shop,amount\n"Mill,5\nDeli,6\n', "Quote Not Closed"],
  ['shop,amount\n"Mill,5\nDeli,6\n"Cafe,7\n', "Invalid Closing Quote"],
  [Buffer.from("shop,amount\nCafé,5\n", "latin1"), "not UTF-8"],
])("broken file %# is refused with its cause", async (content, cause) => {
  await expect(query(save(content), "SELECT count(*) FROM t")).rejects.toThrow(cause);
});

test("an amount is read back from each locale's spelling", () => {
  const locales = fc.constantFrom(
    ["en-US", "point"],
    ["en-IN", "point"],
    ["de-CH", "point"],
    ["de-DE", "comma"],
    ["fr-FR", "comma"],
    ["pt-BR", "comma"],
    ["sv-SE", "comma"],
  );
  const styles = fc.constantFrom({}, { style: "currency", currency: "EUR", currencySign: "accounting" });
  fc.assert(
    fc.property(fc.integer(), locales, styles, (cents, [locale, mark], style) => {
      expect(readNumber((cents / 100).toLocaleString(locale, style))?.[mark]).toBe(cents / 100);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a date is read back from each locale's spelling", () => {
  const dates = fc.date({ min: new Date("1970-01-01"), max: new Date("2060-01-01"), noInvalidDate: true });
  const locales = fc.constantFrom(
    ["en-US", "monthFirst"],
    ["en-GB", "dayFirst"],
    ["de-DE", "dayFirst"],
    ["ja-JP", "dayFirst"],
  );
  fc.assert(
    fc.property(dates, locales, fc.constantFrom("short", "medium"), (date, [locale, order], dateStyle) => {
      const text = date.toLocaleString(locale, { dateStyle, timeStyle: "medium", timeZone: "UTC" }).replace(/\s/g, " ");
      expect(readDate(text)?.[order]).toBe(date.toISOString().slice(0, 19).replace("T", " "));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("any list of amounts adds up to the cent", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer(), { minLength: 1 }),
      fc.constantFrom(",", ";", "\t"),
      async (cents, separator) => {
        const lines = cents.map(
          (value) => `x${separator}${(value / 100).toFixed(2).replace(".", separator === ";" ? "," : ".")}`,
        );
        const total = cents.reduce((sum, value) => sum + value) / 100;
        expect(await rowsOf(save(`a${separator}b\n${lines.join("\n")}`), "SELECT sum(b) FROM t")).toEqual([[total]]);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});
