/** Runs `wait` without the host's place, and takes a place again afterwards. */
export type StepAside = <Result>(wait: () => Promise<Result>) => Promise<Result>;

/**
 * The `--parallel` places of a run. It is a semaphore, and not p-limit, because a host gives up its place while it waits
 * for another, and then goes ahead of the hosts that have not started.
 */
export class Places {
  private readonly starting: (() => void)[] = [];
  private readonly returning: (() => void)[] = [];

  constructor(private free: number) {}

  async run<Result>(work: (stepAside: StepAside) => Promise<Result>): Promise<Result> {
    await this.take(this.starting);
    try {
      return await work(async (wait) => {
        this.giveUp();
        try {
          return await wait();
        } finally {
          await this.take(this.returning);
        }
      });
    } finally {
      this.giveUp();
    }
  }

  private async take(queue: (() => void)[]): Promise<void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => queue.push(resolve));
  }

  private giveUp(): void {
    const next = this.returning.shift() ?? this.starting.shift();
    if (next) next();
    else this.free++;
  }
}
