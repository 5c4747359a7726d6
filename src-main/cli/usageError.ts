import { messageOf } from "../protocol/errors.ts";

/** The command line itself is wrong: the exit code is 2. */
export class UsageError extends Error {}

export async function blamingUsage<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
