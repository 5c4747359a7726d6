import { type ReactNode, type SubmitEvent, useState } from "react";
import { messageOf } from "../../src-main/protocol/errors.ts";
import { Callout } from "./Callout.tsx";

type Props = {
  submit: string;
  tone?: "primary" | "danger" | "plain";
  isDisabled?: boolean;
  /** A rejection is shown in the form, which keeps what was typed. */
  onSubmit(field: (name: string) => string): unknown;
  onCancel?(): void;
  otherActions?: ReactNode;
  children?: ReactNode;
};

const reveal = (element: Element | null): void => void element?.scrollIntoView({ block: "nearest" });

export function Form({
  submit,
  tone = "primary",
  isDisabled,
  onSubmit,
  onCancel,
  otherActions,
  children,
}: Props): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState("");
  const send = async (event: SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    if (isBusy) return;
    const data = new FormData(event.currentTarget);
    setBusy(true);
    setError("");
    try {
      await onSubmit((name) => String(data.get(name) ?? ""));
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  };
  return (
    <form className="stack" onSubmit={send}>
      {children}
      {error && (
        <div className="failure" ref={reveal}>
          <Callout tone="error">{error}</Callout>
        </div>
      )}
      <div className="actions">
        {otherActions}
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button type="submit" className={tone} disabled={isDisabled} aria-busy={isBusy}>
          {submit}
        </button>
      </div>
    </form>
  );
}
