import type { CommandInput, CommandName, CommandOutput } from "../../src-main/protocol/commands.ts";
import type { Bridge, DesktopCommandName, DesktopInput, DesktopOutput } from "../../src-main/protocol/desktop.ts";

declare global {
  const deskhand: Bridge;
}

export function invoke<Name extends CommandName>(name: Name, input: CommandInput<Name>): Promise<CommandOutput<Name>>;
export function invoke<Name extends DesktopCommandName>(
  name: Name,
  input: DesktopInput<Name>,
): Promise<DesktopOutput[Name]>;
export async function invoke(name: string, input: unknown): Promise<unknown> {
  const reply = await deskhand.invoke(name, input);
  if ("error" in reply) throw new Error(reply.error);
  return reply.value;
}
