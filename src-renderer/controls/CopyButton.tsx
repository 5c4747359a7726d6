import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { invoke } from "../state/invoke.ts";
import { IconButton } from "./IconButton.tsx";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await invoke("desktop.copy", { text });
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <IconButton icon={isCopied ? Check : Copy} label={isCopied ? "Copied" : label} className="copy" onClick={copy} />
  );
}
