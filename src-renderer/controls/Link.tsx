import type { MouseEvent, ReactNode } from "react";
import { isOpenableLink } from "../../src-main/protocol/isOpenableLink.ts";
import { markHidden } from "../../src-main/protocol/visible.ts";
import { invoke } from "../state/invoke.ts";

/** Opens in the system's browser. An address of any other kind is only text. */
export function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!isOpenableLink(href)) {
    return (
      <>
        {children} {href !== children && <span className="muted">({markHidden(href)})</span>}
      </>
    );
  }
  const open = (event: MouseEvent): void => {
    event.preventDefault();
    void invoke("desktop.openLink", { url: href });
  };
  return (
    <a href={href} title={markHidden(href)} onClick={open}>
      {children}
    </a>
  );
}
