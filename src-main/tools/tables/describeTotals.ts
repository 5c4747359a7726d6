import { type Column, counted, quoteName, type Source, type Table } from "./source.ts";
import { withoutNoise } from "./sqlFunctions.ts";

const maxColumns = 2;
const label = /(^|_)(id|no|nr|number|code|year|month|day|phone|zip)$/i;

/** The sums that people ask for most, since a small model adds wrongly and often leaves GROUP BY out of its SQL. */
export function describeTotals(
  { database }: Pick<Source, "database">,
  { name, columns, rowCount = 0 }: Table,
): string[] {
  const amounts = columns.filter((column) => column.type === "number" && !column.doubt && !label.test(column.name));
  const groups = columns.filter(({ choices = [], note }) => choices.length > 1 && choices.length < rowCount && !note);
  const sums = (amount: Column, group?: Column): string => {
    const key = group ? quoteName(group.name) : "''";
    return database
      .prepare<[], unknown[]>(`SELECT ${key}, total(${quoteName(amount.name)}) FROM ${quoteName(name)} GROUP BY 1`)
      .raw()
      .all()
      .map(([value, sum]) => `${value ?? "(empty)"} ${withoutNoise(Number(sum))}`.trim())
      .join(", ");
  };
  return (rowCount > 1 ? amounts : [])
    .slice(0, maxColumns)
    .flatMap((amount) => [
      `Total ${amount.name} of all ${counted(rowCount, "row")}: ${sums(amount)}.`,
      ...groups.slice(0, maxColumns).map((group) => `Total ${amount.name} by ${group.name}: ${sums(amount, group)}.`),
    ]);
}
