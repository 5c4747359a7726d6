import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

type Props = { summary: ReactNode; className?: string; children: ReactNode };

/** Its content is mounted only while it is open. */
export function Fold({ summary, className = "", children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className={`fold ${className}`} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {summary}
        <ChevronRight className="chevron" />
      </summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}
