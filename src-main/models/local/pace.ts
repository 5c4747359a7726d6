type DiskWork = "save" | "load";
type Work = DiskWork | "evaluate";

/** In a smaller batch, the time for a token is mostly that of reading the weights. */
const fewestTimedTokens = 128;

/** How long a token last took on this machine. A quick GPU evaluates a prompt sooner than a disk stores or returns it. */
export class Pace {
  private readonly milliseconds = new Map<Work, number>();
  private readonly now: () => number;

  constructor(now = (): number => performance.now()) {
    this.now = now;
  }

  async time(work: Work, tokens: number, run: () => Promise<unknown>): Promise<void> {
    const started = this.now();
    await run();
    if (tokens >= fewestTimedTokens) this.milliseconds.set(work, (this.now() - started) / tokens);
  }

  /** Whether saving or loading a whole state is quicker than evaluating the tokens that it spares. True until both are timed. */
  pays(work: DiskWork, stateTokens: number, sparedTokens: number): boolean {
    const evaluating = sparedTokens * (this.milliseconds.get("evaluate") ?? Number.POSITIVE_INFINITY);
    return stateTokens * (this.milliseconds.get(work) ?? 0) < evaluating;
  }
}
