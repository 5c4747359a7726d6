import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Choice } from "../controls/Choice.tsx";
import { focusOnMount } from "../controls/focusOnMount.ts";
import { useStore } from "../state/store.ts";
import { changeDraft, currentDraft } from "./draft.ts";
import { useSuggestions } from "./useSuggestions.tsx";

export function MessageBox({ onSend }: { onSend(): void }): ReactNode {
  const { text } = useStore(currentDraft);
  const [caret, setCaret] = useState(0);
  const [position, setPosition] = useState(0);
  const [dismissedText, setDismissedText] = useState<string>();
  const suggestions = useSuggestions(text, text === dismissedText ? 0 : caret);
  const active = suggestions.length > 0 ? Math.min(position, suggestions.length - 1) : undefined;

  const onKeyDown = (event: KeyboardEvent): void => {
    // This key belongs to an input method; 229 is how the one that ends a composition can arrive.
    if (event.nativeEvent.isComposing || event.keyCode === 229 || event.shiftKey) return;
    const keys: Record<string, () => unknown> =
      active === undefined
        ? { Enter: onSend }
        : {
            Enter: () => suggestions[active]?.choose(),
            Tab: () => suggestions[active]?.choose(),
            Escape: () => setDismissedText(text),
            ArrowDown: () => setPosition((active + 1) % suggestions.length),
            ArrowUp: () => setPosition((active || suggestions.length) - 1),
          };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  };

  return (
    <>
      {active !== undefined && (
        <div id="suggestions" className="suggestions" role="listbox" aria-label="Suggestions">
          {suggestions.map(({ icon, label, note, choose }, index) => (
            <Choice
              key={`${label} ${note}`}
              id={`suggestion-${index}`}
              role="option"
              aria-selected={index === active}
              tabIndex={-1}
              icon={icon}
              note={note}
              onMouseDown={(event) => event.preventDefault()}
              onClick={choose}
            >
              {label}
            </Choice>
          ))}
        </div>
      )}
      <textarea
        id="message"
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={active === undefined ? undefined : "suggestions"}
        aria-activedescendant={active === undefined ? undefined : `suggestion-${active}`}
        placeholder="Ask for something. Type @ to mention a file."
        dir="auto"
        ref={focusOnMount}
        value={text}
        onChange={({ target }) => {
          changeDraft({ text: target.value });
          setCaret(target.selectionStart);
          setPosition(0);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
      />
    </>
  );
}
