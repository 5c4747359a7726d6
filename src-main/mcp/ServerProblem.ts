import type { Problem } from "../protocol/servers.ts";

/** A failure whose cause and remedy are known. */
export class ServerProblem extends Error {
  readonly problem: Problem;

  constructor(cause: string, remedy: string) {
    super(`${cause} ${remedy}`);
    this.problem = { cause, remedy };
  }
}
