import { useEffect, useState } from "react";
import type { CommandInput, CommandName, CommandOutput } from "../../src-main/protocol/commands.ts";
import { messageOf } from "../../src-main/protocol/errors.ts";
import { invoke } from "./invoke.ts";

export type Loaded<Value> = { value?: Value; error?: string; isLoading: boolean; reload(): void };

/** Runs a command that only reads, again whenever its input or `version` changes. A null input runs nothing. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name> | null,
  version?: unknown,
): Loaded<CommandOutput<Name>> {
  const [result, setResult] = useState<{ request?: string; value?: CommandOutput<Name>; error?: string }>({});
  const [reloads, setReloads] = useState(0);
  const request = JSON.stringify([input, version, reloads]);
  useEffect(() => {
    const [input] = JSON.parse(request);
    if (input === null) return setResult({ request });
    let isCurrent = true;
    invoke(name, input).then(
      (value) => isCurrent && setResult({ request, value }),
      (error: unknown) => isCurrent && setResult({ request, error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [name, request]);
  return { ...result, isLoading: result.request !== request, reload: () => setReloads((count) => count + 1) };
}
