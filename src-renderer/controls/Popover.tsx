import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { focusOnMount } from "./focusOnMount.ts";
import { moveFocusByArrows } from "./moveFocusByArrows.ts";

type Props = { label: string; face: ReactNode; panelClass?: string; children: ReactNode } & ComponentProps<"button">;

/** A button and its floating panel. Choosing an entry of class `choice` closes the panel. */
export function Popover({ label, face, panelClass = "", children, ...button }: Props): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="ghost" title={label} popoverTarget={id} {...button}>
        {face}
      </button>
      <div
        id={id}
        popover="auto"
        role="dialog"
        aria-label={label}
        className={`popover ${panelClass}`}
        onToggle={({ target, currentTarget, newState }) => target === currentTarget && setOpen(newState === "open")}
        onClickCapture={({ target, currentTarget }) =>
          (target as Element).closest(".choice") && currentTarget.hidePopover()
        }
        onKeyDown={(event) => moveFocusByArrows(event, "button")}
      >
        {isOpen && (
          <div tabIndex={-1} ref={focusOnMount}>
            {children}
          </div>
        )}
      </div>
    </>
  );
}
