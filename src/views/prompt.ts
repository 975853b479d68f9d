import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Output } from './output.js';
import { printable } from './text/printable.js';

interface PromptOptions {
  readonly input: NodeJS.ReadStream;
  readonly output: Output;
  /** Cancels the prompt. */
  readonly signal: AbortSignal;
  /** Called for Ctrl-C. The terminal is in raw mode during the prompt, so it sends no SIGINT itself. */
  readonly interrupt: () => void;
}

/** Asks a question on the terminal and reads one line. Returns undefined if the prompt ends without one. */
export function askLine(
  question: string,
  hidden: boolean,
  { input, output: { stream }, signal, interrupt }: PromptOptions,
): Promise<string | undefined> {
  if (signal.aborted || input.readableEnded) return Promise.resolve(undefined);
  const lines = question.split('\n').map((line) => printable(line));
  const last = lines.pop() ?? '';
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // Creating the reader turns echo off. Do that before printing the question, so a password is never echoed.
  const reader = createInterface({
    input,
    output: hidden ? nowhere : stream,
    terminal: true,
    historySize: 0,
    prompt: last,
    signal,
  });
  stream.write(lines.map((line) => `${line}\n`).join('') + (hidden ? last : ''));
  reader.prompt();
  return new Promise((resolve) => {
    let answer: string | undefined;
    reader.once('line', (line) => {
      answer = line;
      reader.close();
    });
    reader.once('SIGINT', () => {
      reader.close();
      interrupt();
    });
    reader.once('close', () => {
      if (hidden || answer === undefined) stream.write('\n');
      resolve(answer);
    });
  });
}
