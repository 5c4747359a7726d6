import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from "react";

type Props = { label: string; hint?: string; children: ReactElement<ComponentProps<"input">> };

export function Field({ label, hint, children }: Props): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint && `${id}hint` })}
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}
