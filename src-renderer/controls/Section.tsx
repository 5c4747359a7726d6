import type { ReactNode } from "react";

type Props = { title: string; hint?: string; action?: ReactNode; children?: ReactNode };

export function Section({ title, hint, action, children }: Props): ReactNode {
  return (
    <section className="stack">
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          {hint && <p className="muted">{hint}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
