import type { ReactNode } from "react";

type Props = {
  label: string;
  hint?: string;
  /** Keeps the label for screen readers only. */
  isBare?: boolean;
  isOn: boolean;
  isDisabled?: boolean;
  onChange(isOn: boolean): unknown;
};

export function Switch({ label, hint, isBare, isOn, isDisabled, onChange }: Props): ReactNode {
  return (
    <label className="switch">
      <span className={isBare ? "unseen" : "grow"}>
        {label}
        {hint && <small>{hint}</small>}
      </span>
      <button type="button" role="switch" aria-checked={isOn} disabled={isDisabled} onClick={() => onChange(!isOn)} />
    </label>
  );
}
