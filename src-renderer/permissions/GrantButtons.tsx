import { FolderPlus } from "lucide-react";
import type { ReactNode } from "react";
import { invoke } from "../state/invoke.ts";
import { pickFolderToGrant } from "./GrantDialog.tsx";

export function GrantButtons(): ReactNode {
  return (
    <div className="row">
      <button type="button" onClick={pickFolderToGrant}>
        <FolderPlus /> Grant a folder…
      </button>
      <button type="button" className="ghost" onClick={() => invoke("grants.addSample", {})}>
        Use a sample folder
      </button>
    </div>
  );
}
