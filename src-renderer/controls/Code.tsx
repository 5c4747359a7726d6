import { type ReactNode, useState } from "react";
import { CopyButton } from "./CopyButton.tsx";
import { formatCount } from "./format.ts";
import { Scroller } from "./Scroller.tsx";

/** Laying out megabytes of text at once would freeze the window. */
const charactersAtOnce = 50_000;

export function Code({ text, label }: { text: string; label?: string }): ReactNode {
  const [shown, setShown] = useState(charactersAtOnce);
  const isCut = text.length > shown;
  return (
    <figure className="code">
      {label && <figcaption>{label}</figcaption>}
      <div>
        <Scroller className="text">{isCut ? text.slice(0, shown).replace(/\p{Surrogate}$/u, "") : text}</Scroller>
        <CopyButton text={text} />
      </div>
      {isCut && (
        <button type="button" className="ghost" onClick={() => setShown(shown * 4)}>
          Show more ({formatCount(text.length - shown, "character")} left)
        </button>
      )}
    </figure>
  );
}
