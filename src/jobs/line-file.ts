import { closeSync, writeFileSync } from 'node:fs';

const MAX_BUFFERED_CHARACTERS = 256 * 1024;
const FLUSH_DELAY_MS = 100;

/**
 * Appends lines to an open file, and buffers them to save writes. It never throws: the first failure goes to
 * `onFailure`, and later lines are dropped.
 */
export class LineFile {
  private buffered = '';
  private timer: NodeJS.Timeout | undefined;
  private writable = true;

  constructor(
    private readonly descriptor: number,
    private readonly onFailure: (error: NodeJS.ErrnoException) => void,
  ) {}

  add(line: string): void {
    if (!this.writable) return;
    this.buffered += `${line}\n`;
    if (this.buffered.length >= MAX_BUFFERED_CHARACTERS) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), FLUSH_DELAY_MS).unref();
  }

  flush(): void {
    const text = this.buffered;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.buffered = '';
    if (text !== '') this.attempt(() => writeFileSync(this.descriptor, text));
  }

  close(): void {
    this.flush();
    this.attempt(() => closeSync(this.descriptor));
    this.writable = false;
  }

  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (this.writable) this.onFailure(error as NodeJS.ErrnoException);
      this.writable = false;
    }
  }
}
