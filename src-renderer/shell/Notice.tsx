import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Callout } from "../controls/Callout.tsx";
import { IconButton } from "../controls/IconButton.tsx";
import { setState, useStore } from "../state/store.ts";

const dismiss = (): void => setState({ notice: null });

/** An error stays until it is dismissed. */
export function Notice(): ReactNode {
  const notice = useStore((state) => state.notice);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Shown anew each time, which puts it above any open dialog.
    ref.current?.hidePopover();
    if (notice) ref.current?.showPopover();
    const timer = notice?.tone === "info" ? setTimeout(dismiss, 4000) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div ref={ref} popover="manual" role="status" className="notice">
      {notice && (
        <Callout tone={notice.tone} action={<IconButton icon={X} label="Dismiss" onClick={dismiss} />}>
          {notice.text}
        </Callout>
      )}
    </div>
  );
}
