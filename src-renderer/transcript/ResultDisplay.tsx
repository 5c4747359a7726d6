// biome-ignore-all lint/suspicious/noArrayIndexKey: a result never changes, and its rows have no identity
import type { ReactNode } from "react";
import type { Display } from "../../src-main/protocol/items.ts";
import { Code } from "../controls/Code.tsx";
import { formatCount, formatJson } from "../controls/format.ts";
import { Link } from "../controls/Link.tsx";
import { Scroller } from "../controls/Scroller.tsx";

export function ResultDisplay({ displays }: { displays: Display[] }): ReactNode {
  return displays.map((display, index) => (
    <div key={index} className="display">
      {display.type === "image" && (
        <img alt="Returned by the tool" src={`data:${display.mimeType};base64,${display.base64}`} />
      )}
      {display.type === "link" && <Link href={display.uri}>{display.title || display.uri}</Link>}
      {display.type === "json" && <Code label="Structured result" text={formatJson(display.value)} />}
      {display.type === "table" && <Table {...display} />}
    </div>
  ));
}

function Table({ columns, rows, totalRows }: Extract<Display, { type: "table" }>): ReactNode {
  const alignment = columns.map((_, column) =>
    rows.some((row) => typeof row[column] === "number") ? "number" : undefined,
  );
  return (
    <>
      <Scroller className="table">
        <table>
          <thead>
            <tr>
              {columns.map((name, column) => (
                <th key={column} className={alignment[column]}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, column) => (
                  <td key={column} className={alignment[column]}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {totalRows > rows.length && (
        <small>
          The first {rows.length} of {formatCount(totalRows, "row")}
        </small>
      )}
    </>
  );
}
