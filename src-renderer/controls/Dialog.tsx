import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { showDialog } from "../state/store.ts";
import { Boundary } from "./Boundary.tsx";

type Props = { title: ReactNode; caption?: ReactNode; isWide?: boolean; onClose?(): void; children: ReactNode };

export const closeDialog = (): void => showDialog(null);

/** Focus starts on the title, where a stray Enter does nothing, unless a field is marked `data-first`. */
export function Dialog({ title, caption, isWide, onClose = closeDialog, children }: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={isWide ? "wide" : undefined} aria-labelledby={titleId} onCancel={onClose}>
      <div className="heading">
        {caption && <p className="row muted small">{caption}</p>}
        <h2 id={titleId} tabIndex={-1}>
          {title}
        </h2>
      </div>
      <Boundary>{children}</Boundary>
    </dialog>
  );
}
