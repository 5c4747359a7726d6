import { GrantDialog } from "../permissions/GrantDialog.tsx";
import { isGranted } from "../permissions/isGranted.ts";
import { getState, showDialog } from "../state/store.ts";
import { attach } from "./draft.ts";

/** Attaching grants nothing: a file outside every grant can be read only once its folder is granted. */
export function attachFiles(paths: string[]): void {
  for (const path of paths) attach({ type: "file", path });
  const outside = paths.find((path) => !isGranted(path, getState().grants));
  if (!outside) return;
  const folder = outside.slice(0, outside.lastIndexOf("/")) || "/";
  showDialog(<GrantDialog path={folder} reason="The attached file is in a folder that Deskhand cannot read yet." />);
}
