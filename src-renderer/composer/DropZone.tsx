import { FileUp } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { GrantDialog } from "../permissions/GrantDialog.tsx";
import { showDialog } from "../state/store.ts";
import { attachFiles } from "./attachFiles.tsx";

export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || event.relatedTarget !== null);
      if (event.type === "drop") receive([...event.dataTransfer.items]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);
  return (
    isOver && (
      <p className="drop-zone">
        <FileUp /> Drop files to attach them, or a folder to grant it
      </p>
    )
  );
}

function receive(items: DataTransferItem[]): void {
  for (const item of items) {
    const file = item.getAsFile();
    const path = file && deskhand.pathOf(file);
    if (!path) continue;
    if (item.webkitGetAsEntry()?.isDirectory) showDialog(<GrantDialog path={path} />);
    else attachFiles([path]);
  }
}
