import { formatBytes, LIMITS } from '../../input/limits.js';
import type { Origin } from '../../input/problem.js';
import type { Value } from '../../input/value.js';
import { textOf } from './values.js';
import { refuseAt, type Repeater, type Writer } from './run.js';
import type { Text } from './syntax.js';

/** Collects a template's output as plain text. */
export class TextWriter implements Writer, Repeater {
  private readonly pieces: string[] = [];
  private length = 0;

  constructor(private readonly locate: (line: number) => Origin) {}

  get output(): string {
    return this.pieces.join('');
  }

  text({ text, line }: Text): void {
    this.write(text, line);
  }

  value(value: Value, { line }: Origin): void {
    this.write(textOf(value), line);
  }

  get repeater(): Repeater {
    return this;
  }

  capture(work: () => void): string {
    const start = this.pieces.length;
    work();
    const text = this.pieces.splice(start).join('');
    this.pieces.push(text);
    return text;
  }

  repeat(text: string): boolean {
    if (this.length + text.length > LIMITS.templateOutputBytes) return false;
    this.length += text.length;
    this.pieces.push(text);
    return true;
  }

  private write(text: string, line: number): void {
    this.length += text.length;
    if (this.length > LIMITS.templateOutputBytes) {
      refuseAt(
        this.locate(line),
        `this template renders to more than ${formatBytes(LIMITS.templateOutputBytes)}, which is the limit.`,
      );
    }
    this.pieces.push(text);
  }
}
