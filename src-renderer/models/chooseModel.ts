import { invoke } from "../state/invoke.ts";

/** Without a path, asks the user for a GGUF file. */
export async function chooseModel(known?: string): Promise<void> {
  const path = known ?? (await invoke("desktop.pick", { kind: "model" }))[0];
  if (path) await invoke("models.choose", { choice: { type: "local", path } });
}
