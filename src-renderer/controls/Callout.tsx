import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const icons = { info: Info, warning: TriangleAlert, error: CircleAlert };

type Props = { tone: keyof typeof icons; action?: ReactNode; children: ReactNode };

export function Callout({ tone, action, children }: Props): ReactNode {
  const Icon = icons[tone];
  return (
    <div className={`callout ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}
