import { Box, File, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Attachment } from "../../src-main/protocol/items.ts";
import { markHiddenInLine } from "../../src-main/protocol/visible.ts";
import { baseName } from "../controls/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { addressOf } from "./draft.ts";

type Props = { attachments: Attachment[]; onRemove?(attachment: Attachment): void };

export function Attachments({ attachments, onRemove }: Props): ReactNode {
  if (attachments.length === 0) return null;
  return (
    <ul className="attachments row wrap" aria-label="Attachments">
      {attachments.map((attachment) => {
        const address = markHiddenInLine(addressOf(attachment));
        return (
          <li key={address} title={address}>
            {attachment.type === "file" ? <File /> : <Box />}
            <span className="clip">{baseName(address)}</span>
            {onRemove && (
              <IconButton icon={X} label={`Remove ${baseName(address)}`} onClick={() => onRemove(attachment)} />
            )}
          </li>
        );
      })}
    </ul>
  );
}
