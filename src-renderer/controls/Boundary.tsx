import { Component, type ReactNode } from "react";
import { messageOf } from "../../src-main/protocol/errors.ts";
import { Callout } from "./Callout.tsx";

/** Keeps content that cannot be drawn, such as a server's malformed schema, from blanking the whole window. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    return failure === undefined ? (
      this.props.children
    ) : (
      <Callout tone="error">This cannot be shown: {failure}</Callout>
    );
  }
}
