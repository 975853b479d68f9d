/** The connect timeout of one login, which stands still while a person is asked. */
export class Deadline {
  #at: number;
  #timer: NodeJS.Timeout | undefined;
  #expire: (() => void) | undefined;
  /** The question that is open, if there is one. */
  waiting: Promise<unknown> | undefined;

  constructor(timeoutMs: number) {
    this.#at = performance.now() + timeoutMs;
  }

  get leftMs(): number {
    return Math.max(0, this.#at - performance.now());
  }

  /** Replaces what happens when time is up. Without `expire`, nothing does. */
  watch(expire?: () => void): void {
    clearTimeout(this.#timer);
    this.#expire = expire;
    if (expire && !this.waiting) this.#timer = setTimeout(expire, this.leftMs);
  }

  async waitFor<Answer>(answer: Promise<Answer>): Promise<Answer> {
    const { leftMs } = this;
    clearTimeout(this.#timer);
    this.waiting = answer;
    try {
      return await answer;
    } finally {
      this.waiting = undefined;
      this.#at = performance.now() + leftMs;
      this.watch(this.#expire);
    }
  }
}
