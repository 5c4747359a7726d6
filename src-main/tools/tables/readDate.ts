import type { Cell } from "./source.ts";

export type DateOrder = "dayFirst" | "monthFirst";

/** The date as SQLite spells it under each order, undefined where the spelling rules that order out. */
export type DateReading = Record<DateOrder, string | undefined>;

const months = "january february march april may june july august september october november december".split(" ");
const clock = /[T ,]+(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?([ap]m)? ?(Z|[+-]\d\d:\d\d)?$/i;

/** Reads "2024/1/31", "31.01.2024", "1/31/24 2:05 PM", "Jan 31, 2024" and the like. */
export function readDate(cell: Cell): DateReading | undefined {
  if (typeof cell === "number" || cell.length < 6 || cell.length > 50) return undefined;
  const found = cell.includes(":") ? clock.exec(cell) : null;
  const text = found ? cell.slice(0, found.index) : cell;
  const time = found ? spellTime(found) : "";
  const reading = (dayFirst: string | undefined, monthFirst: string | undefined): DateReading | undefined =>
    dayFirst || monthFirst
      ? { dayFirst: dayFirst && dayFirst + time, monthFirst: monthFirst && monthFirst + time }
      : undefined;
  const certain = (date: string | undefined): DateReading | undefined => reading(date, date);

  let parts = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(text);
  if (parts) return certain(spellDate(parts[1], parts[2], parts[3]));
  parts = /^(\d\d?)\.(\d\d?)\.(\d{4})$/.exec(text) ?? /^(\d\d)\.(\d\d)\.(\d\d)$/.exec(text);
  if (parts) return certain(spellDate(parts[3], parts[2], parts[1]));
  parts = /^(\d\d?)[/-](\d\d?)[/-](\d{4})$/.exec(text) ?? /^(\d\d?)\/(\d\d?)\/(\d\d)$/.exec(text);
  if (parts) return reading(spellDate(parts[3], parts[2], parts[1]), spellDate(parts[3], parts[1], parts[2]));
  parts = /^(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]{3,9})[., -]+(\d{4}|\d\d)$/i.exec(text);
  if (parts) return certain(spellDate(parts[3], monthNumber(parts[2]), parts[1]));
  parts = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i.exec(text);
  return parts ? certain(spellDate(parts[3], monthNumber(parts[1]), parts[2])) : undefined;
}

function monthNumber(name = ""): string {
  return String(months.findIndex((month) => month.startsWith(name.toLowerCase())) + 1);
}

function spellDate(year = "", month = "", day = ""): string | undefined {
  const fullYear = year.length === 4 ? year : `${Number(year) < 69 ? 20 : 19}${year}`;
  const exists =
    new Date(Date.UTC(Number(fullYear), Number(month) - 1, Number(day))).getUTCMonth() === Number(month) - 1;
  return exists ? `${fullYear}-${month.padStart(2, "0")}-${day.padStart(2, "0")}` : undefined;
}

function spellTime([, hour, minute, seconds = ":00", half, zone = ""]: RegExpExecArray): string {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return ` ${String(hours).padStart(2, "0")}:${minute}${seconds}${zone}`;
}
