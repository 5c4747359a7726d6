import type { ComponentProps, ReactNode } from "react";

export function Scroller(props: ComponentProps<"div">): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
  return <div tabIndex={0} {...props} />;
}
