import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import type { Loaded } from "../state/useCommand.ts";
import { Callout } from "./Callout.tsx";

type Props<Value> = { loaded: Loaded<Value>; children(value: Value): ReactNode };

export function Await<Value>({ loaded: { value, error }, children }: Props<Value>): ReactNode {
  if (error) return <Callout tone="error">{error}</Callout>;
  if (value !== undefined) return children(value);
  return (
    <p className="row muted">
      <LoaderCircle className="spin" /> Loading…
    </p>
  );
}
