import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type Props = { icon: LucideIcon; tone?: string; title: ReactNode; detail?: ReactNode; children?: ReactNode };

/** One row of a `ul.list`; its children are its controls. */
export function Entry({ icon: Icon, tone = "muted", title, detail, children }: Props): ReactNode {
  return (
    <li className="row">
      <Icon className={tone} />
      <div className="grow">
        <div className="title">{title}</div>
        {detail && <small>{detail}</small>}
      </div>
      {children}
    </li>
  );
}
