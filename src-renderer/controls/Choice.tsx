import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

type Props = { icon: LucideIcon; note?: ReactNode } & ComponentProps<"button">;

/** One line of a menu or of a navigation list. */
export function Choice({ icon: Icon, note, children, ...button }: Props): ReactNode {
  return (
    <button type="button" className="choice" {...button}>
      <Icon />
      <span className="grow clip">{children}</span>
      {note && <small className="clip">{note}</small>}
    </button>
  );
}
