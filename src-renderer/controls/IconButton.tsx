import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

type Props = { icon: LucideIcon; label: string } & ComponentProps<"button">;

export function IconButton({ icon: Icon, label, className = "", ...rest }: Props): ReactNode {
  return (
    <button type="button" className={`ghost icon ${className}`} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}
