import { type ReactNode, useMemo, useState } from "react";
import { formatCount } from "./format.ts";
import { Scroller } from "./Scroller.tsx";
import { Visible } from "./Visible.tsx";

const linesAtOnce = 1000;
const kinds: Record<string, string> = { "+": "added", "-": "removed" };

/** Takes the hunks of a unified diff. */
export function Diff({ diff }: { diff: string }): ReactNode {
  const lines = useMemo(() => numberLines(diff), [diff]);
  const [shown, setShown] = useState(linesAtOnce);
  return (
    <Scroller className="diff">
      {lines.slice(0, shown).map(({ key, kind, number, sign, text }) => (
        <div key={key} className={`${kind ?? ""} ${text.endsWith("\r") ? "crlf" : ""}`}>
          <span className="number">{number}</span>
          <span className="sign">{sign}</span>
          <Visible text={text.replace(/\r$/, "")} isProse />
        </div>
      ))}
      {lines.length > shown && (
        <button type="button" onClick={() => setShown(shown * 4)}>
          Show more ({formatCount(lines.length - shown, "line")} left)
        </button>
      )}
    </Scroller>
  );
}

type Line = { key: number; kind?: string; number?: number; sign?: string; text: string };

function numberLines(diff: string): Line[] {
  let [before, after] = [1, 1];
  return diff
    .replace(/\n$/, "")
    .split("\n")
    .flatMap((line, key): Line[] => {
      const sign = line.charAt(0);
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (hunk) {
        [before, after] = [Number(hunk[1]), Number(hunk[2])];
        return key === 0 ? [] : [{ key, kind: "hunk", text: "⋯" }];
      }
      if (!"+- ".includes(sign)) return [{ key, kind: "hunk", text: line.replace(/^\\ /, "") }];
      const number = sign === "-" ? before : after;
      if (sign !== "+") before++;
      if (sign !== "-") after++;
      return [{ key, kind: kinds[sign], number, sign, text: line.slice(1) }];
    });
}
