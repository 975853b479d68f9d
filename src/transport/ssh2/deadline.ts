/** The connect timeout of one login. It is paused while the operator is being asked something. */
export class Deadline {
  #at: number;
  #timer: NodeJS.Timeout | undefined;
  #expire: (() => void) | undefined;
  /** The operator's answer that is being waited for, if any. */
  waiting: Promise<unknown> | undefined;

  constructor(timeoutMs: number) {
    this.#at = performance.now() + timeoutMs;
  }

  get leftMs(): number {
    return Math.max(0, this.#at - performance.now());
  }

  /** Sets the function to call when time is up. Without `expire`, it cancels the one that was set. */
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
