import { Folder } from "lucide-react";
import type { ReactNode } from "react";
import { Entry } from "../controls/Entry.tsx";
import { baseName } from "../controls/format.ts";
import { Visible } from "../controls/Visible.tsx";
import { invoke } from "../state/invoke.ts";
import { useStore } from "../state/store.ts";

export function Grants(): ReactNode {
  const grants = useStore((state) => state.grants);
  if (grants.length === 0) return null;
  return (
    <ul className="list">
      {grants.map(({ path, writable }) => (
        <Entry key={path} icon={Folder} title={<Visible text={baseName(path)} />} detail={<Visible text={path} />}>
          <select
            aria-label={`Rights in ${baseName(path)}`}
            value={String(writable)}
            onChange={({ target }) => invoke("grants.add", { path, writable: target.value === "true" })}
          >
            <option value="false">Read only</option>
            <option value="true">Read and write</option>
          </select>
          <button
            type="button"
            aria-label={`Revoke ${baseName(path)}`}
            onClick={() => invoke("grants.revoke", { path })}
          >
            Revoke
          </button>
        </Entry>
      ))}
    </ul>
  );
}
