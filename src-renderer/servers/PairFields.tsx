import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../controls/IconButton.tsx";

type Pair = [name: string, value: string];
type Props = {
  legend: string;
  noun: string;
  initial: Record<string, string>;
  onChange(pairs: Record<string, string>): void;
};

/** Values are shown, since a variable can change what a command does. A saved secret arrives as dots. */
export function PairFields({ legend, noun, initial, onChange }: Props): ReactNode {
  const [pairs, setPairs] = useState<Pair[]>(Object.entries(initial));
  const change = (changed: Pair[]): void => {
    setPairs(changed);
    onChange(Object.fromEntries(changed.filter(([name]) => name)));
  };
  return (
    <fieldset className="field">
      <legend>{legend}</legend>
      {pairs.map(([name, value], index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the name is what is being edited
        <div key={index} className="row">
          <input
            className="mono"
            aria-label={`Name of ${noun} ${index + 1}`}
            placeholder="Name"
            value={name}
            onChange={({ target }) => change(pairs.with(index, [target.value, value]))}
          />
          <input
            className="mono"
            aria-label={`Value of ${noun} ${index + 1}`}
            placeholder="Value"
            value={value}
            onChange={({ target }) => change(pairs.with(index, [name, target.value]))}
          />
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => change(pairs.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <button type="button" className="ghost" onClick={() => change([...pairs, ["", ""]])}>
          <Plus /> Add a {noun}
        </button>
      </div>
    </fieldset>
  );
}
